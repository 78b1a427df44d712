package dev.ingot.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Stage;
import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvidenceBudgetTest {
  @Test
  void manyMachinesKeepTheirVerdictsAndARareOutcomeItsEvidenceToo() {
    EvidenceBudget budget = new EvidenceBudget();
    List<CheckResult> kept =
        Stream.generate(() -> budget.trim(result(Status.WARN))).limit(1000).toList();
    assertThat(kept.get(0)).isEqualTo(result(Status.WARN));
    assertThat(kept.get(999).evidence()).contains("left out");
    assertThat(kept)
        .allMatch(each -> each.withEvidence(null).equals(result(Status.WARN).withEvidence(null)));
    assertThat(budget.trim(result(Status.ERROR))).isEqualTo(result(Status.ERROR));
  }

  private static CheckResult result(Status status) {
    return new CheckResult(
        "log", "kernel-log", Stage.HARDWARE, status, null, "odd", "look", "x".repeat(4000), 0);
  }
}
