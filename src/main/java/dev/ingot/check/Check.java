package dev.ingot.check;

import java.util.Optional;

/** Collects evidence with a shell, and judges it with none. */
public interface Check {
  Probe probe();

  /** Called only when each fragment ran to its end and its output arrived whole. */
  Finding judge(Evidence evidence);

  /** The check to run in this situation. */
  default Check in(CheckContext context) {
    return this;
  }

  /** For a check of what changes during a run: a script for the machine, to run before all else. */
  default Optional<String> baseline() {
    return Optional.empty();
  }

  /** The check to run, given what {@link #baseline} printed. */
  default Check since(Output baseline) {
    return this;
  }
}
