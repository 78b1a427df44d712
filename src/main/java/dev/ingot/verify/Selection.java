package dev.ingot.verify;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.suite.Suite;
import dev.ingot.system.Failure;
import dev.ingot.yaml.Spelling;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which checks to run: the default ones, all, or only some and what they need. */
public record Selection(List<String> only, boolean all) {

  /** The reason for each check that is not selected, by its id. */
  Map<String, String> unselected(Suite suite) {
    Set<String> wanted = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>();
    // An id may itself contain a comma.
    only.forEach(
        id ->
            pending.addAll(
                suite.checks().containsKey(id) ? List.of(id) : List.of(id.split(",", -1))));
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
