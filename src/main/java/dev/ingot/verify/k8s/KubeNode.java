package dev.ingot.verify.k8s;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.check.Vendor;
import dev.ingot.check.vendor.Vendors;
import dev.ingot.oci.Platform;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the API says of a node.
 *
 * @param ready True, False or Unknown
 * @param allocatable amounts, by the name of the resource
 * @param chosen the resource that the user named, which stands in for any vendor's
 */
record KubeNode(
    String name,
    boolean cordoned,
    String ready,
    Platform platform,
    String kernel,
    JsonNode allocatable,
    Optional<String> chosen) {
  /**
   * Only these fields: full nodes list their images, which is tens of megabytes in a large cluster.
   */
  static final String FORMAT =
      Stream.of(
              ".metadata.name",
              ".spec.unschedulable",
              ".status.conditions[?(@.type==\"Ready\")].status",
              ".status.nodeInfo.architecture",
              ".status.nodeInfo.kernelVersion",
              ".status.allocatable")
          .collect(joining("}|{", "--output=jsonpath={range .items[*]}{", "}{\"\\n\"}{end}"));

  static List<KubeNode> parseAll(String listing, Optional<String> chosen) {
    return listing
        .lines()
        .map(line -> line.split("\\|", 6))
        .filter(row -> row.length == 6)
        .map(
            row ->
                new KubeNode(
                    row[0],
                    row[1].equals("true"),
                    row[2],
                    Platform.linux(row[3]),
                    row[4],
                    Kubectl.json(row[5]),
                    chosen))
        .toList();
  }

  /** Why no pod would start there. */
  Optional<String> whyUnusable() {
    if (cordoned) {
      return Optional.of("the node is cordoned\nUncordon it, or check it with --on ssh://.");
    }
    return ready.equals("True")
        ? Optional.empty()
        : Optional.of("the node is not ready\nSee kubectl describe node.");
  }

  /** Whether a device plug-in has ever registered these cards here, even if none is left. */
  boolean hasRegistered(Vendor vendor) {
    return namesOf(vendor).stream().anyMatch(allocatable::has);
  }

  /** The names under which any vendor's plug-in has registered cards here. */
  List<String> resources() {
    return Stream.concat(
            Vendors.ALL.stream().flatMap(vendor -> vendor.resources().stream()), chosen.stream())
        .distinct()
        .filter(allocatable::has)
        .toList();
  }

  /** The name under which this node has the vendor's cards, or would have them. */
  String resource(Vendor vendor) {
    List<String> names = namesOf(vendor);
    return names.stream()
        .filter(each -> allocatable.path(each).asInt() > 0)
        .findFirst()
        .orElse(names.get(0));
  }

  private List<String> namesOf(Vendor vendor) {
    return chosen.map(List::of).orElse(vendor.resources());
  }
}
