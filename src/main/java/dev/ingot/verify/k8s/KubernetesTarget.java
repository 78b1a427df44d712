package dev.ingot.verify.k8s;

import static java.util.Objects.requireNonNull;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.vendor.MachineVersions;
import dev.ingot.oci.Platform;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.verify.MachineSite;
import dev.ingot.verify.Site;
import dev.ingot.verify.Target;
import dev.ingot.verify.Visit;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.fleet.Pulled;
import dev.ingot.verify.fleet.RemoteMachine;
import dev.ingot.verify.fleet.Session;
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
import java.util.function.Function;
import java.util.regex.Matcher;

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
  public void vet(Visit visit) {
    Pulled.vet(visit);
    if (Pulled.container(visit).isEmpty() && !visit.sudo()) {
      throw Failure.input(
          "these checks run on the nodes themselves, which takes a privileged pod. Allow that with --sudo");
    }
    fleet.require("kubectl", "it, and point it at the cluster");
  }

  @Override
  public List<Platform> platforms(Visit bare) {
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
  public <T> List<T> visit(Visit visit, Function<Site, T> work) {
    Map<String, KubeNode> nodes = nodes();
    if (named.isEmpty()
        && nodes.values().stream().allMatch(node -> bystander(node, visit).isPresent())) {
      throw Failure.environment(
          nodes.values().stream()
              .findFirst()
              .flatMap(node -> bystander(node, visit))
              .map(
                  resource ->
                      "no node offers " + resource + ". Is the vendor's device plug-in running?")
              .orElse("the cluster has no node" + (selector.isEmpty() ? "" : " with " + selector)));
    }
    Instant deadline = Instant.now().plus(fleet.startLimit());
    List<Fleet.Member> members = new ArrayList<>();
    for (String name : named.isEmpty() ? nodes.keySet() : named) {
      members.add(
          new Fleet.Member(
              target(name),
              name,
              scope -> {
                KubeNode node = nodes.get(name);
                if (node == null) {
                  throw Failure.environment(
                      "the cluster has no such node"
                          + (selector.isEmpty() ? "" : " with " + selector));
                }
                return bystander(node, visit)
                    .map(
                        resource ->
                            Site.unreached(
                                target(name),
                                name,
                                MachineSite.skipped(visit),
                                Finding.skip("the node offers no %s", resource)))
                    .orElseGet(
                        () -> ready(node, visit, new Pod(fleet, kubectl(), scope), deadline));
              }));
    }
    return fleet.visit(members, visit, work);
  }

  private Kubectl kubectl() {
    return new Kubectl(fleet.invocation().processes(), namespace);
  }

  private Map<String, KubeNode> nodes() {
    Map<String, KubeNode> nodes = new LinkedHashMap<>();
    Command list = kubectl().command("get", "nodes", "--selector=" + selector, KubeNode.FORMAT);
    KubeNode.parseAll(kubectl().run(list, "list the nodes"))
        .forEach(node -> nodes.put(node.name(), node));
    return nodes;
  }

  /** The resource that a node lacks, if it was never meant to have cards and nobody chose it. */
  private Optional<String> bystander(KubeNode node, Visit visit) {
    return named.isEmpty()
            && selector.isEmpty()
            && visit.cards().keySet().stream().noneMatch(node::knows)
        ? visit.cards().keySet().stream().findFirst().map(node::resource)
        : Optional.empty();
  }

  private Site ready(KubeNode node, Visit visit, Pod pod, Instant deadline) {
    node.obstacle()
        .ifPresent(
            why -> {
              throw Failure.environment(why);
            });
    Pulled.requirePlatform(visit, node.platform());
    PodSpec spec = new PodSpec(visit, node, fleet.nodeImage());
    pod.start(spec, deadline);
    Map<PodSpec.Role, Shell> shells = new EnumMap<>(PodSpec.Role.class);
    for (PodSpec.Role role : spec.roles()) {
      Session session = pod.connect(role);
      shells.put(role, session.shell(Shell.PLAIN));
      if (role == PodSpec.Role.MACHINE && Pulled.container(visit).isEmpty()) {
        return new RemoteMachine(
                target(node.name()), node.name(), session, session.shell(Shell.PLAIN), visit)
            .site();
      }
    }
    Shell machine = shells.get(PodSpec.Role.MACHINE);
    Site site =
        Site.of(
            target(node.name()),
            node.name(),
            placement -> requireNonNull(shells.get(role(placement, visit))),
            MachineSite.skipped(visit));
    return machine != null
        ? site.withVersions(MachineVersions.parse(RemoteMachine.survey(machine, visit)))
        : site.withVersions(Map.of(MachineVersions.KERNEL, node.kernel()))
            .unless(check -> outOfSight(check, visit));
  }

  /** With no privileges, the cards that the scheduler granted can be seen only from the image. */
  private static PodSpec.Role role(Site.Placement placement, Visit visit) {
    return !placement.isInImage() && visit.sudo()
        ? PodSpec.Role.MACHINE
        : PodSpec.Role.of(placement.stage(), placement.probe());
  }

  /** The image's own dmesg could print anything, and so is no evidence about the machine. */
  private static Optional<Finding> outOfSight(CheckDefinition check, Visit visit) {
    return check.check().in(visit.context()).probe().fragments().containsKey(Probe.Scope.MACHINE)
        ? Optional.of(Finding.skip("needs the node's own facts, which a pod gets only with --sudo"))
        : Optional.empty();
  }

  private String target(String node) {
    return "k8s://" + namespace + "/" + node;
  }
}
