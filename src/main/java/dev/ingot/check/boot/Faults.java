package dev.ingot.check.boot;

import dev.ingot.check.Finding;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** Collects faults, so that one run reports all of them. */
final class Faults {
  private final Set<String> causes = new LinkedHashSet<>();
  private final Set<String> remedies = new LinkedHashSet<>();

  void add(String cause, String remedy) {
    causes.add(cause);
    remedies.add(remedy);
  }

  /**
   * The failure, if there is a fault. Long summaries are truncated, so the evidence lists them too.
   */
  Optional<Finding> finding() {
    return causes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.fail("%s", String.join("; ", causes))
                .remedy(String.join(" ", remedies))
                .quoting(String.join("\n", causes)));
  }
}
