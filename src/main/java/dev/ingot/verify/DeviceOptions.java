package dev.ingot.verify;

import dev.ingot.check.Cards;
import dev.ingot.check.Vendor;
import dev.ingot.engine.EngineKind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The options of {@code run} that give a container some of a machine's cards. */
record DeviceOptions(EngineKind engine, boolean rootless) {
  /** None where there is no card, so that the container starts and the checks can say why. */
  List<String> passing(Cards cards, OptionalInt limit) {
    List<String> own = cards.paths(Cards.Role.CARD);
    if (own.isEmpty()) {
      return List.of();
    }
    Vendor.DevicePassthrough passage = cards.vendor().passthrough();
    List<String> withheld = own.subList(Math.min(own.size(), limit.orElse(own.size())), own.size());
    List<Cards.Node> nodes =
        cards.nodes().stream()
            .filter(node -> node.role() != Cards.Role.MISSING && !withheld.contains(node.path()))
            .toList();

    List<String> options = new ArrayList<>(passage.options());
    options.addAll(
        passage
            .toolkitKind()
            .map(
                kind -> throughToolkit(kind, withheld.isEmpty() ? 0 : own.size() - withheld.size()))
            .orElseGet(() -> nodes.stream().map(node -> "--device=" + node.path()).toList()));
    options.addAll(groups(nodes));
    if (engine == EngineKind.PODMAN) {
      options.add("--security-opt=label=disable"); // SELinux would deny a container the nodes.
    }
    return options;
  }

  /** The first {@code count} cards, or for 0 all. */
  private List<String> throughToolkit(String kind, int count) {
    if (engine == EngineKind.DOCKER) {
      return List.of("--gpus=" + (count == 0 ? "all" : String.valueOf(count)));
    }
    return count == 0
        ? List.of("--device=" + kind + "=all")
        : IntStream.range(0, count).mapToObj(index -> "--device=" + kind + "=" + index).toList();
  }

  /** By number: a group's name in the image, if it has one, may stand for another. */
  private List<String> groups(List<Cards.Node> nodes) {
    if (rootless && engine == EngineKind.PODMAN) {
      // The machine's numbers mean nothing in a user namespace.
      return List.of("--group-add=keep-groups");
    }
    return nodes.stream()
        .map(Cards.Node::group)
        .filter(group -> group.matches("[0-9]+"))
        .distinct()
        .map(group -> "--group-add=" + group)
        .toList();
  }
}
