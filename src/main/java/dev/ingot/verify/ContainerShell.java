package dev.ingot.verify;

import dev.ingot.check.Cards;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.verify.probe.Shell;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** An image's own shell. Each script gets a new container, with no network, device or mount. */
public interface ContainerShell extends Shell {

  Shell asRoot();

  /**
   * With the machine's network, the mounts and the cards.
   *
   * @param maxCards empty to pass all cards
   */
  Shell withHardware(
      List<HardwareInputs.Mount> mounts, Optional<Cards> cards, OptionalInt maxCards);

  /** The shell for a probe that needs no hardware. */
  default Shell forProbe(Probe probe) {
    return probe.options().contains(Probe.Option.AS_ROOT) ? asRoot() : this;
  }

  /** See {@link Machine#blocker}. */
  default Optional<Finding> blocker(CheckDefinition check) {
    return Optional.empty();
  }

  /** See {@link Machine#options}. */
  default List<String> options() {
    return List.of();
  }
}
