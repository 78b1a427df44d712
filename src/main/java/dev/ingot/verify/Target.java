package dev.ingot.verify;

import dev.ingot.oci.Platform;
import dev.ingot.system.Invocation;
import java.util.List;
import java.util.function.Function;

/** Where to verify, as written after {@code --on}. It stands for one or more machines. */
public interface Target {
  /** Rejects a verification that cannot work here, before time is spent on any target. */
  void validate(Verification verification);

  /**
   * Prepares each machine, passes it to {@code action}, releases it, and returns the results in
   * order. A machine of a fleet that cannot be prepared is passed as {@link Machine.Unavailable}.
   */
  <T> List<T> forEachMachine(Verification verification, Function<Machine, T> action);

  /** The platform of each remote machine that answers. Empty for a local target. */
  default List<Platform> platforms(Invocation invocation) {
    return List.of();
  }
}
