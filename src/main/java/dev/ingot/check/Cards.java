package dev.ingot.check;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One vendor's cards and device nodes, as seen on the machine, outside any image. */
public record Cards(Vendor vendor, List<Card> onBus, List<Node> nodes) {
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
    return vendor.shellLibrary() + "list_cards\nlist_nodes\n";
  }

  public static Cards parse(Vendor vendor, Output output) {
    return new Cards(
        vendor,
        output.rows("card", 3).stream().map(r -> new Card(r.get(0), r.get(1), r.get(2))).toList(),
        output.rows("node", 3).stream()
            .map(r -> new Node(Role.valueOf(r.get(0).toUpperCase(Locale.ROOT)), r.get(1), r.get(2)))
            .toList());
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

  /** Blames the host instead of the image if the machine has too few usable cards. */
  public Finding adjustBlame(Finding finding, int needed, Blame kernelOwner) {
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
