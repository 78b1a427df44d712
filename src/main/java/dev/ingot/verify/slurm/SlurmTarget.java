package dev.ingot.verify.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.ingot.check.Finding;
import dev.ingot.oci.Platform;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Target;
import dev.ingot.verify.Verification;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.fleet.RemoteHost;
import dev.ingot.verify.fleet.Session;
import dev.ingot.verify.probe.Shell;
import dev.ingot.yaml.Scalars;
import dev.ingot.yaml.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a partition, or of the allocation that Ingot runs in. Each gets its own job or step,
 * because one job for all would wait for the slowest node, and fail if any node did.
 *
 * @param partition empty for the default one
 * @param named empty for all of its nodes
 */
public record SlurmTarget(Fleet fleet, String partition, List<String> named) implements Target {
  public static final String FORM = "slurm://[PARTITION][/NODES]";

  private static final Command SRUN =
      Command.of("srun", "--job-name=ingot", "--quiet", "--mpi=none")
          .with("--nodes=1", "--ntasks=1", "--ntasks-per-node=1");

  /** For a job to start once it has its node. Prologs often test the hardware. */
  private static final Duration LAUNCH_TIMEOUT = Duration.ofMinutes(5);

  private static final long MIN_WAIT_SECONDS = 3;

  public static SlurmTarget parse(String text, Fleet fleet) {
    Matcher parts =
        Scalars.matching(text, "slurm://([A-Za-z0-9_][A-Za-z0-9_.+-]*|)(?:/(.+)?)?", FORM);
    return new SlurmTarget(
        fleet, parts.group(1), parts.group(2) == null ? List.of() : fleet.hosts(parts.group(2)));
  }

  @Override
  public void validate(Verification verification) {
    fleet.validate(verification, SRUN.program(), "Slurm's client, or run Ingot on a login node");
  }

  @Override
  public List<Platform> platforms(Invocation invocation) {
    return Fleet.platforms(this, invocation);
  }

  @Override
  public <T> List<T> forEachMachine(Verification verification, Function<Machine, T> action) {
    Environment environment = verification.invocation().environment();
    List<Fleet.Member> members =
        environment
            .get("SLURM_JOB_ID")
            .flatMap(job -> environment.get("SLURM_JOB_NODELIST"))
            .map(nodes -> steps(fleet.hosts(nodes), verification))
            .orElseGet(() -> jobs(verification));
    return fleet.forEachMachine(members, verification, action);
  }

  /** A step has the cards of its job, and shares them with the job's other steps. */
  private List<Fleet.Member> steps(List<String> allocated, Verification verification) {
    String own =
        verification.invocation().environment().get("SLURM_JOB_PARTITION").orElse(partition);
    if (!partition.isEmpty() && !partition.equals(own)) {
      throw Failure.input(
          "Ingot runs inside an allocation in the partition %s, not %s. Use --on slurm://, or leave the allocation"
              .formatted(own, partition));
    }
    List<String> names = named.isEmpty() ? allocated : named;
    return names.stream()
        .map(name -> member(name, verification, scope -> startStep(name, allocated, scope)))
        .toList();
  }

  private Session startStep(String name, List<String> allocated, Cleanup scope) {
    if (!allocated.contains(name)) {
      throw Failure.environment("the node is not in the allocation that Ingot runs in");
    }
    return connect(SRUN.with("--overlap"), name, fleet.startTimeout(), scope);
  }

  private List<Fleet.Member> jobs(Verification verification) {
    Map<String, SlurmNode> nodes = new LinkedHashMap<>();
    list().forEach(node -> nodes.put(node.name(), node));
    if (named.isEmpty() && nodes.values().stream().allMatch(SlurmNode::isPoweredOff)) {
      throw Failure.environment(
          "every node of the partition is powered off. To start some, name them: slurm://%s/NODES"
              .formatted(partition));
    }
    Instant deadline = Instant.now().plus(fleet.startTimeout());
    return (named.isEmpty() ? nodes.keySet().stream() : named.stream())
        // Idle nodes go first, and busy ones share one deadline, so waiting delays no other node.
        .sorted(Comparator.comparing(name -> nodes.containsKey(name) && !nodes.get(name).isIdle()))
        .map(
            name ->
                named.isEmpty() && requireNonNull(nodes.get(name)).isPoweredOff()
                    ? poweredOff(name, verification)
                    : member(
                        name,
                        verification,
                        scope -> startJob(nodes.get(name), verification, deadline, scope)))
        .toList();
  }

  private Fleet.Member poweredOff(String name, Verification verification) {
    Finding skip = Finding.skip("the node is powered off, and is started only if it is named");
    return new Fleet.Member(
        target(name),
        name,
        scope -> new Machine.Unavailable(target(name), name, verification.skippedStages(), skip));
  }

  private List<SlurmNode> list() {
    Command sinfo = Command.of("sinfo", "--all", "--Node", "--noheader", SlurmNode.FORMAT);
    List<SlurmNode> all =
        SlurmNode.parseAll(fleet.invocation().processes().run(sinfo).orFail("list Slurm's nodes"));
    List<SlurmNode> nodes = all.stream().filter(node -> node.isIn(partition)).toList();
    if (nodes.isEmpty()) {
      List<String> known =
          all.stream().map(node -> node.partition().replace("*", "")).distinct().toList();
      throw Failure.input(
          partition.isEmpty()
              ? "Slurm has no default partition. Name one of: " + String.join(", ", known)
              : Spelling.unknown("partition", partition, known));
    }
    return nodes;
  }

  private Session startJob(
      @Nullable SlurmNode node, Verification verification, Instant deadline, Cleanup scope) {
    if (node == null) {
      throw Failure.environment("the partition has no such node");
    }
    Optional<String> unusable = node.whyUnusable();
    if (unusable.isPresent()) {
      throw Failure.environment(
          unusable.get()
              + "\nSlurm starts no job there. Check it with --on ssh://, or leave it out.");
    }
    // Request all cards: a container gets every card of the machine, whichever Slurm has granted.
    String cards =
        verification.cards().keySet().stream()
            .flatMap(vendor -> node.cards(List.of(vendor.name(), "gpu")).stream())
            .distinct()
            .collect(joining(","));
    if (cards.isEmpty()) {
      return submit(node, List.of(), deadline, scope);
    }
    // The first job's epilog takes some of the time that the node had to become free.
    Instant until =
        confirmEngine(node, verification, deadline, scope)
            ? Instant.now().plus(fleet.startTimeout())
            : deadline;
    List<String> gres = List.of("--gres=" + cards);
    List<String> share = node.share(fleet.invocation().environment());
    try {
      return submit(node, Stream.concat(gres.stream(), share.stream()).toList(), until, scope);
    } catch (Failure e) {
      if (share.isEmpty()) {
        throw e;
      }
      // A partition or an account may allow less. Slurm then refuses the job, or lets it wait.
      Session smaller = submit(node, gres, until, scope);
      fleet
          .invocation()
          .progress()
          .warn(
              "%s: going on with Slurm's default CPUs and memory, as it did not grant %s"
                  .formatted(node.name(), String.join(" ", share)));
      return smaller;
    }
  }

  /**
   * Asks in a job with no cards, and fails if the node has no engine. False if the question stays
   * open.
   */
  private boolean confirmEngine(
      SlurmNode node, Verification verification, Instant deadline, Cleanup scope) {
    Optional<ImageUnderTest> image = verification.containerImage();
    if (image.isEmpty()) {
      return false;
    }
    Session withoutCards;
    try {
      withoutCards = submit(node, List.of(), deadline, scope);
    } catch (Failure e) {
      return false; // Some partitions take no job without a card.
    }
    try (withoutCards) {
      new RemoteHost(withoutCards, verification).requireEngine(image.get());
      return true;
    }
  }

  private Session submit(SlurmNode node, List<String> resources, Instant deadline, Cleanup scope) {
    Duration left =
        node.isIdle() ? fleet.startTimeout() : Duration.between(Instant.now(), deadline);
    long seconds = Math.max(MIN_WAIT_SECONDS, left.toSeconds());
    Command srun =
        SRUN.with("--partition=" + node.partition().replace("*", ""), "--immediate=" + seconds)
            .with(resources);
    try {
      return connect(srun, node.name(), LAUNCH_TIMEOUT.plusSeconds(seconds), scope);
    } catch (Failure e) {
      throw e.getMessage().matches(".*(nodes are busy|Immediate execution impossible).*")
          ? Failure.environment(
              "the node is busy (%s), and did not become free in time\nRaise --start-timeout, or run Ingot inside an allocation."
                  .formatted(node.state()))
          : e;
    }
  }

  private Session connect(Command srun, String name, Duration timeout, Cleanup scope) {
    return fleet.connect(srun.with("--nodelist=" + name).with(Shell.COMMAND), timeout, scope);
  }

  private Fleet.Member member(
      String name, Verification verification, Function<Cleanup, Session> connect) {
    return Fleet.member(target(name), name, verification, connect);
  }

  private String target(String node) {
    return "slurm://" + partition + "/" + node;
  }
}
