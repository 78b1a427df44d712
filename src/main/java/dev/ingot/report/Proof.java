package dev.ingot.report;

import dev.ingot.check.Stage;
import dev.ingot.check.suite.Suite;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What a number of runs prove between them. Skips, errors and failures prove nothing. */
public final class Proof {
  private final Suite suite;
  private final Set<String> held;

  public Proof(Suite suite, List<TargetResult> runs) {
    this.suite = suite;
    this.held =
        runs.stream()
            .flatMap(run -> run.checks().stream())
            .filter(check -> check.status().passed())
            .map(CheckResult::id)
            .collect(Collectors.toSet());
  }

  public boolean proves(Stage stage) {
    return !suite.proofOf(stage).isEmpty() && lacking(stage).isEmpty();
  }

  /** The stage's checks that have held on no machine. */
  public List<String> lacking(Stage stage) {
    return suite.proofOf(stage).stream().filter(id -> !held.contains(id)).toList();
  }
}
