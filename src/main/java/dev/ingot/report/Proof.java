package dev.ingot.report;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import dev.ingot.check.suite.Suite;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Which stages several runs prove together. Skips, errors and failures prove nothing. */
public final class Proof {
  private final Suite suite;
  private final List<CheckResult> passes;

  public Proof(Suite suite, List<TargetResult> runs) {
    this.suite = suite;
    this.passes =
        runs.stream()
            .flatMap(run -> run.checks().stream().filter(check -> canProve(suite, run, check)))
            .filter(CheckResult::countsAsPass)
            .toList();
  }

  /**
   * A booted machine has files that its image lacks, and another user has other rights. A VM runs
   * the image stage in a container.
   */
  private static boolean canProve(Suite suite, TargetResult run, CheckResult check) {
    boolean booted = suite.kind() == Kind.BOOTC && run.kind().equals("machine");
    return check.stage() != Stage.IMAGE
        || !(booted || run.options().contains(TargetResult.ANOTHER_USER));
  }

  public boolean proves(Stage stage) {
    return suite.canProve(stage) && lacking(stage).isEmpty();
  }

  /** The stage's checks that have not passed on any machine. */
  public List<String> lacking(Stage stage) {
    List<String> required = suite.requiredChecks(stage);
    boolean anyTested =
        passes.stream().anyMatch(pass -> required.contains(pass.id()) && tested(pass));
    Set<String> passed =
        passes.stream()
            .filter(pass -> anyTested || tested(pass))
            .map(CheckResult::id)
            .collect(Collectors.toSet());
    return required.stream().filter(id -> !passed.contains(id)).toList();
  }

  /** A pass that tested nothing counts only beside one that did. */
  private boolean tested(CheckResult pass) {
    CheckDefinition definition = suite.checks().get(pass.id());
    return definition == null || !definition.check().foundNothingToTest(pass.summary());
  }
}
