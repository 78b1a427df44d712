package dev.ingot.verify;

import dev.ingot.check.Cards;
import dev.ingot.check.Probe;
import dev.ingot.check.Vendor;
import dev.ingot.engine.EngineKind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The options of {@code run} that give a container some of a machine's cards. */
public record DeviceOptions(EngineKind engine, boolean rootless) {
  /** Empty if there is no card, so that the container starts and the checks can say why. */
  List<String> forCards(Cards cards, OptionalInt limit) {
    List<String> cardPaths = cards.paths(Cards.Role.CARD);
    if (cardPaths.isEmpty()) {
      return List.of();
    }
    Vendor.DevicePassthrough passthrough = cards.vendor().passthrough();
    List<Cards.Node> nodes = cards.nodesFor(limit);
    int count = limit.orElse(0) < cardPaths.size() ? limit.orElse(0) : 0;

    List<String> options = new ArrayList<>(passthrough.options());
    if (rootless || !cards.canRaiseLimits()) {
      options.removeIf(option -> option.startsWith("--ulimit")); // The container would not start.
    }
    options.addAll(
        passthrough
            .toolkitKind()
            .map(kind -> throughToolkit(kind, count))
            .orElseGet(() -> nodes.stream().map(node -> "--device=" + node.path()).toList()));
    options.addAll(groups(nodes));
    if (engine == EngineKind.PODMAN) {
      options.add("--security-opt=label=disable"); // SELinux would deny a container the nodes.
    }
    return options;
  }

  /**
   * A script that stops a container which has lost the user's groups, as runc drops them without a
   * word. The checks would otherwise blame the image for a card that it cannot open.
   */
  String accessTest(Cards cards) {
    if (!rootless || engine != EngineKind.PODMAN) {
      return "";
    }
    List<String> paths = new ArrayList<>(cards.paths(Cards.Role.CARD));
    paths.addAll(cards.paths(Cards.Role.COMMON));
    return Probe.script(DeviceOptions.class, "rootless-access.sh", paths);
  }

  /** The first {@code count} cards, or all of them for 0. */
  private List<String> throughToolkit(String kind, int count) {
    if (engine == EngineKind.DOCKER) {
      return List.of("--gpus=" + (count == 0 ? "all" : String.valueOf(count)));
    }
    return count == 0
        ? List.of("--device=" + kind + "=all")
        : IntStream.range(0, count).mapToObj(index -> "--device=" + kind + "=" + index).toList();
  }

  /** Groups are passed by number, because the same name may mean another group in the image. */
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
