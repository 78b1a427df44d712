package dev.ingot.verify;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Status;
import dev.ingot.check.suite.Suite;
import dev.ingot.report.Report;
import dev.ingot.system.Failure;
import dev.ingot.yaml.Spelling;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which checks to run: the default ones, all, or only some and what they need. */
public record Selection(List<String> only, boolean all) {

  /** Says why, for each check that {@code --only} names and that ran on no machine. */
  public List<String> neverRun(Report report) {
    Map<String, String> reasons = new LinkedHashMap<>();
    report.checks().forEach(check -> reasons.putIfAbsent(check.id(), check.summary()));
    reasons.keySet().retainAll(named(reasons.keySet()));
    report
        .checks()
        .filter(check -> check.status() != Status.SKIP)
        .forEach(check -> reasons.remove(check.id()));
    return reasons.entrySet().stream()
        .map(it -> "--only: %s did not run: %s".formatted(it.getKey(), it.getValue()))
        .toList();
  }

  /** An id may itself contain a comma. */
  private List<String> named(Set<String> ids) {
    return only.stream()
        .flatMap(id -> ids.contains(id) ? Stream.of(id) : Stream.of(id.split(",", -1)))
        .toList();
  }

  /** The reason for each check that is not selected, by its id. */
  Map<String, String> unselected(Suite suite) {
    Set<String> wanted = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(named(suite.checks().keySet()));
    for (String id = pending.poll(); id != null; id = pending.poll()) {
      CheckDefinition check = suite.checks().get(id);
      if (check == null) {
        throw Failure.input("--only: " + Spelling.unknown("check", id, suite.checks().keySet()));
      }
      if (wanted.add(id)) {
        pending.addAll(check.needs());
      }
    }
    Map<String, String> reasons = new HashMap<>();
    suite
        .checks()
        .forEach(
            (id, check) -> {
              if (!only.isEmpty() && !wanted.contains(id)) {
                reasons.put(id, "not selected");
              } else if (only.isEmpty() && !all && !check.byDefault()) {
                reasons.put(id, "runs only with --all or --only");
              }
            });
    return reasons;
  }
}
