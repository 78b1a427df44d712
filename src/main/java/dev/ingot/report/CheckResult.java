package dev.ingot.report;

import static java.util.Objects.requireNonNull;

import dev.ingot.check.Blame;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Stage;
import dev.ingot.check.Status;
import dev.ingot.system.Text;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The result of one check on one machine. */
public record CheckResult(
    String id,
    String type,
    Stage stage,
    Status status,
    @Nullable Blame blame,
    String summary,
    @Nullable String remedy,
    @Nullable String evidence,
    double seconds) {
  public CheckResult {
    requireNonNull(id, "a check has no id");
    requireNonNull(stage, "a check has no stage");
    requireNonNull(status, "a check has no status");
    if (status == Status.FAIL) {
      requireNonNull(blame, "a failure has no blame");
    }
    summary = Objects.requireNonNullElse(summary, "");
  }

  public static CheckResult of(String id, CheckDefinition check, Finding finding, Duration took) {
    boolean downgraded = check.advisory() && finding.status().compareTo(Status.WARN) < 0;
    return new CheckResult(
        id,
        check.type(),
        check.stage(),
        downgraded ? Status.WARN : finding.status(),
        downgraded ? null : finding.blame().orElse(null),
        Text.shorten(Text.oneLine(finding.summary()), ReportSize.MAX_SUMMARY_CHARS),
        orNull(Text.shorten(Text.oneLine(finding.remedy()), ReportSize.MAX_SUMMARY_CHARS)),
        orNull(
            Text.shorten(Text.printable(finding.quote()).strip(), ReportSize.MAX_EVIDENCE_CHARS)),
        took.toMillis() / 1000.0);
  }

  public boolean blames(Blame culprit) {
    return status == Status.FAIL && blame == culprit;
  }

  /** Who is at fault and what to do, for people. Empty if there is nothing to say. */
  public String advice() {
    String fault = blames(Blame.HOST) ? "The host is at fault, not the image. " : "";
    return (fault + Objects.requireNonNullElse(remedy, "")).strip();
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
