package dev.ingot.report.format;

import static java.util.Objects.requireNonNull;

import dev.ingot.report.TargetResult;
import dev.ingot.system.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the machines whose kernel, driver or firmware differs from the rest. */
final class Drift {
  /** By component, how many machines have each version. */
  private final Map<String, Map<String, Integer>> counts = new HashMap<>();

  Drift(List<TargetResult> machines) {
    for (TargetResult machine : machines) {
      machine
          .versions()
          .forEach(
              (component, version) ->
                  counts
                      .computeIfAbsent(component, unused -> new TreeMap<>())
                      .merge(version, 1, Integer::sum));
    }
  }

  /** One phrase for each difference. If no version is the most common, all of them differ. */
  List<String> of(TargetResult machine) {
    List<String> differences = new ArrayList<>();
    machine
        .versions()
        .forEach(
            (component, version) -> {
              Map<String, Integer> all = requireNonNull(counts.get(component));
              int total = all.values().stream().mapToInt(Integer::intValue).sum();
              all.entrySet().stream()
                  .filter(
                      other ->
                          !other.getKey().equals(version)
                              && other.getValue() >= all.getOrDefault(version, 0))
                  .max(Map.Entry.comparingByValue())
                  .map(
                      common ->
                          "%s %s, but %s on %d of %d machines"
                              .formatted(
                                  component, version, common.getKey(), common.getValue(), total))
                  .ifPresent(difference -> differences.add(Text.oneLine(difference)));
            });
    return differences;
  }
}
