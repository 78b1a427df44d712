package dev.ingot.verify.k8s;

import static java.util.Objects.requireNonNull;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.Vendor;
import dev.ingot.check.vendor.MachineVersions;
import dev.ingot.oci.Platform;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Target;
import dev.ingot.verify.Verification;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.fleet.RemoteHost;
import dev.ingot.verify.probe.Shell;
import dev.ingot.yaml.Scalars;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Nodes of the cluster that the user's kubectl reaches, through one pod on each.
 *
 * @param namespace empty for that of kubectl's context
 * @param named empty for all nodes
 * @param selector of labels, or empty
 */
public record KubernetesTarget(Fleet fleet, String namespace, List<String> named, String selector)
    implements Target {
  public static final String FORM = "k8s://[NAMESPACE][/NODES][?SELECTOR]";

  public static KubernetesTarget parse(String text, Fleet fleet) {
    Matcher parts =
        Scalars.matching(text, "k8s://([a-z0-9][a-z0-9-]*|)(?:/([^?]+)?)?(?:\\?(.+))?", FORM);
    return new KubernetesTarget(
        fleet,
        parts.group(1),
        parts.group(2) == null ? List.of() : fleet.hosts(parts.group(2)),
        Objects.requireNonNullElse(parts.group(3), ""));
  }

  @Override
  public void validate(Verification verification) {

    if (verification.containerImage().isEmpty() && !verification.sudo()) {
      throw Failure.input(
          "these checks run on the nodes themselves, which takes a privileged pod. Allow that with --sudo");
    }
    fleet.validate(verification, "kubectl", "it, and point it at the cluster");
    fleet.pods().patch().ifPresent(patch -> new PodPatch(fleet.invocation(), patch).validate());
  }

  @Override
  public List<Platform> platforms(Invocation invocation) {
    List<KubeNode> chosen =
        nodes().values().stream()
            .filter(node -> named.isEmpty() || named.contains(node.name()))
            .toList();
    // The cluster's other nodes may outnumber those with cards.
    boolean anyCards = chosen.stream().anyMatch(node -> !node.resources().isEmpty());
    return chosen.stream()
        .filter(node -> !anyCards || !node.resources().isEmpty())
        .map(KubeNode::platform)
        .toList();
  }

  @Override
  public <T> List<T> forEachMachine(Verification verification, Function<Machine, T> action) {
    Map<String, KubeNode> nodes = nodes();
    if (named.isEmpty()
        && nodes.values().stream()
            .allMatch(node -> missingResource(node, verification).isPresent())) {
      throw Failure.environment(
          nodes.values().stream()
              .findFirst()
              .flatMap(node -> missingResource(node, verification))
              .map(
                  resource ->
                      "no node offers "
                          + resource
                          + ". Is the vendor's device plug-in running? If the cards have another name, give it to --resource")
              .orElse("the cluster has no node" + withSelector()));
    }
    Instant deadline = Instant.now().plus(fleet.startTimeout());
    List<Fleet.Member> members = new ArrayList<>();
    for (String name : named.isEmpty() ? nodes.keySet() : named) {
      members.add(
          new Fleet.Member(
              target(name),
              name,
              scope -> prepare(nodes.get(name), verification, deadline, scope)));
    }
    return fleet.forEachMachine(members, verification, action);
  }

  private Kubectl kubectl() {
    return new Kubectl(fleet.invocation().processes(), namespace);
  }

  private Map<String, KubeNode> nodes() {
    Map<String, KubeNode> nodes = new LinkedHashMap<>();
    Command list = kubectl().command("get", "nodes", "--selector=" + selector, KubeNode.FORMAT);
    KubeNode.parseAll(kubectl().run(list, "list the nodes"), fleet.pods().resource())
        .forEach(node -> nodes.put(node.name(), node));
    return nodes;
  }

  /** The resource that a node lacks, if it never had cards and the user did not select it. */
  private Optional<String> missingResource(KubeNode node, Verification verification) {
    Set<Vendor> vendors = verification.cards().keySet();
    return named.isEmpty() && selector.isEmpty() && vendors.stream().noneMatch(node::hasRegistered)
        ? vendors.stream().findFirst().map(node::resource)
        : Optional.empty();
  }

  private Machine prepare(
      @Nullable KubeNode node, Verification verification, Instant deadline, Cleanup scope) {
    if (node == null) {
      throw Failure.environment("the cluster has no such node" + withSelector());
    }
    String target = target(node.name());
    Optional<String> missing = missingResource(node, verification);
    if (missing.isPresent()) {
      Finding skip = Finding.skip("the node offers no %s", missing.get());
      return new Machine.Unavailable(target, node.name(), verification.skippedStages(), skip);
    }
    Optional<String> unusable = node.whyUnusable();
    if (unusable.isPresent()) {
      throw Failure.environment(unusable.get());
    }
    verification.requirePlatform(node.platform());
    PodSpec spec = new PodSpec(verification, node, fleet.pods().nodeImage());
    Pod pod = new Pod(fleet, kubectl(), scope);
    pod.start(spec, deadline);
    if (verification.containerImage().isEmpty()) {
      return new RemoteHost(pod.connect(PodSpec.Role.MACHINE), verification)
          .prepare(target, node.name(), Shell.COMMAND);
    }
    Map<PodSpec.Role, Shell> shells = new EnumMap<>(PodSpec.Role.class);
    spec.roles().forEach(role -> shells.put(role, pod.connect(role).shell(Shell.COMMAND)));
    Shell privileged = shells.get(PodSpec.Role.MACHINE);
    Map<String, String> versions =
        privileged == null
            ? Map.of(MachineVersions.KERNEL, node.kernel())
            : MachineVersions.parse(RemoteHost.facts(privileged, verification));
    return new PodMachine(
        target, node.name(), versions, fleet.pods().recorded(), shells, verification);
  }

  private String target(String node) {
    return "k8s://" + namespace + "/" + node;
  }

  private String withSelector() {
    return selector.isEmpty() ? "" : " with " + selector;
  }

  /** A node on which the image runs in a pod, with one shell for each container. */
  private record PodMachine(
      String target,
      String name,
      Map<String, String> versions,
      List<String> options,
      Map<PodSpec.Role, Shell> shells,
      Verification verification)
      implements Machine {
    /** Without privileges, the cards that the scheduler granted are visible only in the image. */
    @Override
    public Shell shell(Probe.Scope scope, Stage stage, Probe probe) {
      boolean onNode = scope != Probe.Scope.IMAGE && verification.sudo();
      return requireNonNull(
          shells.get(onNode ? PodSpec.Role.MACHINE : PodSpec.Role.of(stage, probe)));
    }

    @Override
    public Map<Stage, String> skippedStages() {
      return verification.skippedStages();
    }

    /** The image's own dmesg could print anything, and so is no evidence about the machine. */
    @Override
    public Optional<Finding> blocker(CheckDefinition check) {
      Probe probe = check.check().withContext(verification.context()).probe();
      return !verification.sudo() && probe.fragments().containsKey(Probe.Scope.MACHINE)
          ? Optional.of(
              Finding.skip("needs the node's own facts, which a pod gets only with --sudo"))
          : Optional.empty();
    }
  }
}
