package dev.ingot.check;

import dev.ingot.system.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One vendor's cards and device nodes, as seen on the machine, outside any image.
 *
 * @param canRaiseLimits whether an engine that runs as root can raise a hard resource limit
 */
public record Cards(
    Vendor vendor,
    List<Card> onBus,
    List<Node> nodes,
    List<CardState> states,
    boolean canRaiseLimits) {
  public static final String USE_ANOTHER_RUNNER = "Run the job on another runner.";

  /**
   * A function on the PCI bus.
   *
   * @param driver "-" if none is bound
   */
  public record Card(String address, String deviceId, String driver) {
    public boolean hasDriver() {
      return !driver.equals("-");
    }
  }

  /** What a node is for. */
  public enum Role {
    CARD,
    COMMON,
    /** Passed to containers, but not counted as a card. Partitions of a card have such nodes. */
    OTHER,
    /** A pattern of common nodes that matched none. */
    MISSING
  }

  /** A device node, and the number of the group that owns it. */
  public record Node(Role role, String path, String group) {}

  /** The script whose output {@link #parse} reads. */
  public static String script(Vendor vendor) {
    return vendor.shellLibrary()
        + Resources.text(Cards.class, "states.sh")
        + Resources.text(Cards.class, "firmware.sh")
        + Resources.text(Cards.class, "links.sh")
        + Resources.text(Cards.class, "machine.sh");
  }

  public static Cards parse(Vendor vendor, Output output) {
    return new Cards(
        vendor,
        output.rows("card", 3).stream().map(r -> new Card(r.get(0), r.get(1), r.get(2))).toList(),
        output.rows("node", 3).stream()
            .map(r -> new Node(Role.valueOf(r.get(0).toUpperCase(Locale.ROOT)), r.get(1), r.get(2)))
            .toList(),
        output.rows("state", 2).stream().map(r -> new CardState(r.get(0), r.get(1))).toList(),
        output.has("limits"));
  }

  public List<Card> withDriver() {
    return onBus.stream().filter(card -> vendor.drivers().contains(card.driver())).toList();
  }

  public List<String> paths(Role role) {
    return nodes.stream().filter(node -> node.role() == role).map(Node::path).toList();
  }

  /** The nodes to give a container that may have only so many cards. Empty means all. */
  public List<Node> nodesFor(OptionalInt maxCards) {
    List<String> withheld =
        paths(Role.CARD).stream().skip(maxCards.orElse(Integer.MAX_VALUE)).toList();
    return nodes.stream()
        .filter(node -> node.role() != Role.MISSING && !withheld.contains(node.path()))
        .toList();
  }

  /** How many cards an image could use. If its tools see fewer, the image is at fault. */
  public int usable() {
    return Math.min(
        withDriver().size() - with(CardState.Effect.EXCLUDED).size(), paths(Role.CARD).size());
  }

  public List<CardState> with(CardState.Effect effect) {
    return states.stream().filter(state -> state.has(effect)).toList();
  }

  /** The failure for the first card with this effect. A driver that runs another card is sound. */
  public Optional<Finding> failureIfAny(CardState.Effect effect, Blame kernelOwner) {
    List<CardState> affected = with(effect);
    Blame driverOwner = affected.size() < withDriver().size() ? Blame.HOST : kernelOwner;
    return affected.stream().findFirst().map(state -> state.failure(driverOwner));
  }

  /** The failure if there are too few cards, and the runtime leaves one out. */
  public Optional<Finding> failureIfExcluded(int needed, Blame kernelOwner) {
    return failureIfAny(CardState.Effect.EXCLUDED, kernelOwner).filter(any -> usable() < needed);
  }

  /** Blames the host if its driver has stopped a card, or if it has too few usable cards. */
  public Finding adjustBlame(Finding finding, int needed, Blame kernelOwner) {
    Optional<Finding> byState =
        failureIfAny(CardState.Effect.STOPPED, kernelOwner)
            .or(
                () ->
                    failureIfExcluded(needed, kernelOwner)
                        .filter(any -> finding.status() == Status.FAIL));
    if (byState.isPresent()) {
      return byState.get();
    }
    boolean imageLacksDriver =
        onBus.size() >= needed && usable() == 0 && kernelOwner == Blame.IMAGE;
    if (usable() >= needed
        || imageLacksDriver
        || !finding.blame().equals(Optional.of(Blame.IMAGE))) {
      return finding;
    }
    return Finding.fail("%s; the machine has %s", finding.summary(), vendor.count(usable()))
        .blaming(Blame.HOST)
        .remedy(USE_ANOTHER_RUNNER)
        .quoting(finding.quote());
  }
}
