package dev.ingot.publish.gate;

import dev.ingot.check.Blame;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Stage;
import dev.ingot.check.suite.Suite;
import dev.ingot.report.CheckResult;
import dev.ingot.report.Proof;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Decides, from results alone, whether an image may be published. */
final class Gate {
  /** What a later pass must share with a failure to clear it. */
  private record Seat(String check, String machine, String port, String kind) {}

  private final Suite suite;
  private final List<TargetResult> runs;

  /** {@code runs} must all be of this image and this suite. */
  Gate(Suite suite, List<TargetResult> runs) {
    this.suite = suite;
    this.runs = runs;
  }

  /** Each reason why the gate is closed, with the way to open it. Empty when it is open. */
  List<String> objections(Set<Stage> alsoRequired) {
    List<String> objections = new ArrayList<>(standingFailures());
    Proof proof = new Proof(suite, runs);
    for (Stage stage : Stage.values()) {
      if ((suite.required().contains(stage) || alsoRequired.contains(stage))
          && !proof.proves(stage)) {
        objections.add(unproven(stage, proof.lacking(stage)));
      }
    }
    return objections;
  }

  private List<String> standingFailures() {
    Map<Seat, Instant> lastHeld = new HashMap<>();
    forEachResult(
        (run, check) -> {
          if (check.status().passed()) {
            // A long run may have seen the check hold before a shorter one saw it fail.
            lastHeld.merge(seat(run, check), run.started(), (a, b) -> a.isAfter(b) ? a : b);
          }
        });
    Map<Seat, String> standing = new LinkedHashMap<>();
    forEachResult(
        (run, check) -> {
          Instant held = lastHeld.getOrDefault(seat(run, check), Instant.MIN);
          if (check.blames(Blame.IMAGE) && !isAdvisory(check) && !held.isAfter(run.finished())) {
            standing.put(
                seat(run, check),
                Text.oneLine(
                    "%s failed on %s (%s): %s"
                        .formatted(check.id(), run.name(), run.machine(), check.summary())));
          }
        });
    return List.copyOf(standing.values());
  }

  private static String unproven(Stage stage, List<String> lacking) {
    if (lacking.isEmpty()) {
      return "the %s stage is required, but has no default check to prove it. Add one to the profile"
          .formatted(stage);
    }
    return "the %s stage is unproven: no pass for %s"
        .formatted(stage, Text.oneLine(String.join(", ", lacking)));
  }

  private boolean isAdvisory(CheckResult check) {
    CheckDefinition definition = suite.checks().get(check.id());
    return definition != null && definition.advisory();
  }

  private void forEachResult(BiConsumer<TargetResult, CheckResult> action) {
    runs.forEach(run -> run.checks().forEach(check -> action.accept(run, check)));
  }

  private static Seat seat(TargetResult run, CheckResult check) {
    return new Seat(check.id(), run.machine(), run.port(), run.kind());
  }
}
