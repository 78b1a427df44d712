package dev.ingot.verify;

import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps the results of many machines small enough for the heap, the gate and a registry. Verdicts
 * are never dropped: only the evidence of an outcome that enough machines have shown already.
 */
final class EvidenceBudget {
  private static final int CHARS_OF_A_PASS = 16 << 10;
  private static final int CHARS_OF_TROUBLE = 64 << 10;
  private static final String LEFT_OUT = "(left out of a large report: verify this machine alone)";

  private record Outcome(String check, Status status) {}

  private final Map<Outcome, Long> spent = new HashMap<>();

  synchronized CheckResult trim(CheckResult result) {
    String evidence = result.evidence();
    if (evidence == null) {
      return result;
    }
    long total =
        spent.merge(new Outcome(result.id(), result.status()), (long) evidence.length(), Long::sum);
    if (result.status() == Status.PASS) {
      return total > CHARS_OF_A_PASS ? result.withEvidence(null) : result;
    }
    return total > CHARS_OF_TROUBLE ? result.withEvidence(LEFT_OUT) : result;
  }
}
