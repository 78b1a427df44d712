package dev.ingot.verify;

import dev.ingot.oci.Platform;
import java.util.List;
import java.util.function.Function;

/** A place to verify, as written after {@code --on}. It runs probes, and knows no vendor. */
public interface Target {
  /** Refuses a run that cannot work here, before time is spent on any target. */
  void vet(Visit visit);

  /** The platform of each of its machines that answers. None, if it is on Ingot's own machine. */
  default List<Platform> platforms(Visit bare) {
    return List.of();
  }

  /**
   * Readies each of its machines, hands it to {@code work}, and returns the answers in order. A
   * machine that cannot be readied is handed over too, as {@link Site#obstructed}.
   */
  <T> List<T> visit(Visit visit, Function<Site, T> work);
}
