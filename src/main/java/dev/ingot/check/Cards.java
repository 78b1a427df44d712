package dev.ingot.check;

import dev.ingot.system.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One vendor's cards and device nodes, as seen on the machine, outside any image.
 *
 * @param canRaiseLimits whether an engine that runs as root can raise a hard resource limit
 */
public record Cards(
    Vendor vendor, List<Card> onBus, List<Node> nodes, List<State> states, boolean canRaiseLimits) {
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

  /** What the driver says of a card, such as "Operational". */
  public record State(String address, String name) {}

  /** The script whose output {@link #parse} reads. */
  public static String script(Vendor vendor) {
    return vendor.shellLibrary() + Resources.text(Cards.class, "machine.sh");
  }

  public static Cards parse(Vendor vendor, Output output) {
    return new Cards(
        vendor,
        output.rows("card", 3).stream().map(r -> new Card(r.get(0), r.get(1), r.get(2))).toList(),
        output.rows("node", 3).stream()
            .map(r -> new Node(Role.valueOf(r.get(0).toUpperCase(Locale.ROOT)), r.get(1), r.get(2)))
            .toList(),
        output.rows("state", 2).stream().map(r -> new State(r.get(0), r.get(1))).toList(),
        output.has("limits"));
  }

  public List<Card> withDriver() {
    return onBus.stream().filter(card -> vendor.drivers().contains(card.driver())).toList();
  }

  public List<String> paths(Role role) {
    return nodes.stream().filter(node -> node.role() == role).map(Node::path).toList();
  }

  /** How many cards an image could use. If its tools see fewer, the image is at fault. */
  public int usable() {
    return Math.min(withDriver().size(), paths(Role.CARD).size());
  }

  /** The host's failure, if a card is in one of these states, which are in lower case. */
  public Optional<Finding> failureIfAnyIs(String... unusable) {
    return states.stream()
        .filter(state -> List.of(unusable).contains(state.name().toLowerCase(Locale.ROOT)))
        .findFirst()
        .map(
            state ->
                Finding.fail(
                        "%s is in the state \"%s\", so no program can use it",
                        state.address(), state.name())
                    .blaming(Blame.HOST)
                    .remedy(
                        "If it stays so, look for that address in the kernel log, and reset the card."));
  }

  /** Blames the host if its driver has stopped a card, or if it has too few usable cards. */
  public Finding adjustBlame(Finding finding, int needed, Blame kernelOwner) {
    Optional<Finding> stopped = failureIfAnyIs("disabled", "needs reset");
    if (stopped.isPresent()) {
      return stopped.get();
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
