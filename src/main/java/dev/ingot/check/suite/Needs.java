package dev.ingot.check.suite;

import dev.ingot.check.CheckDefinition;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Refuses a {@code needs} that could never be met. */
final class Needs {
  private Needs() {}

  static void validate(Mapping checks, Problems problems) {
    Map<String, Set<String>> waiting = new LinkedHashMap<>();
    Map<String, List<String>> dependants = new HashMap<>();
    for (String id : checks.entries().keySet()) {
      Set<String> needs = new HashSet<>();
      for (Node item : written(checks, id)) {
        if (item instanceof Scalar need && checks.entries().containsKey(need.text())) {
          needs.add(need.text());
          dependants.computeIfAbsent(need.text(), unused -> new ArrayList<>()).add(id);
        } else if (item instanceof Scalar need) {
          problems.add(
              need.location(), Spelling.unknown("check", need.text(), checks.entries().keySet()));
        }
      }
      waiting.put(id, needs);
    }

    // Whatever is left after taking away all that can run is in a circle, or behind one.
    Deque<String> ready = new ArrayDeque<>();
    waiting.entrySet().stream()
        .filter(e -> e.getValue().isEmpty())
        .forEach(e -> ready.add(e.getKey()));
    for (String id = ready.poll(); id != null; id = ready.poll()) {
      waiting.remove(id);
      for (String dependant : dependants.getOrDefault(id, List.of())) {
        Set<String> needs = waiting.get(dependant);
        if (needs != null && needs.remove(id) && needs.isEmpty()) {
          ready.add(dependant);
        }
      }
    }
    if (!waiting.isEmpty()) {
      problems.add(
          written(checks, waiting.keySet().iterator().next()).get(0).location(),
          "needs form a cycle, so these checks can never run: "
              + String.join(", ", waiting.keySet()));
    }
  }

  private static List<Node> written(Mapping checks, String id) {
    return checks
        .section(id)
        .get(CheckDefinition.NEEDS.name())
        .map(ListSchema::items)
        .orElse(List.of());
  }
}
