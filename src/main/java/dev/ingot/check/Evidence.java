package dev.ingot.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/**
 * The output of each fragment of a probe. They are separate, so an image cannot forge the
 * machine's.
 *
 * @param kernelOwner what supplied the kernel and its drivers, and is blamed for their faults
 */
public record Evidence(Map<Probe.Scope, Output> outputs, Blame kernelOwner) {
  public Output image() {
    return requireNonNull(outputs.get(Probe.Scope.IMAGE));
  }

  public Output machine() {
    return requireNonNull(outputs.get(Probe.Scope.MACHINE));
  }

  /** For a probe that is {@link Probe#using} this vendor's cards. */
  public Cards cards(Vendor vendor) {
    return Cards.parse(vendor, requireNonNull(outputs.get(Probe.Scope.CARDS)));
  }

  public String text() {
    return new TreeMap<>(outputs).values().stream().map(Output::text).collect(joining("\n"));
  }
}
