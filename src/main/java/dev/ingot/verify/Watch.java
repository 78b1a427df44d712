package dev.ingot.verify;

import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.report.ReportSize;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Text;
import dev.ingot.verify.probe.Fragment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Judges what changes on each machine while a command runs. */
public record Watch(Verification verification, Targets targets) {
  private static final int MAX_NAMED_TARGETS = 3;

  /**
   * A machine just before the command starts.
   *
   * @param error the first check that already ends in an error
   */
  private record Before(
      String target, Map<String, Fragment.Outcome> baselines, Optional<CheckResult> error) {}

  public List<TargetResult> run(Runnable command) {
    List<Before> before = targets.forEachMachine(verification, this::inspect);
    warnOfErrors(before.stream().filter(machine -> machine.error().isPresent()).toList());
    Map<String, Map<String, Fragment.Outcome>> baselines = new HashMap<>();
    before.forEach(machine -> baselines.put(machine.target(), machine.baselines()));

    command.run();

    ReportSize size = new ReportSize();
    return targets.forEachMachine(
        verification,
        machine ->
            new CheckRunner(verification, machine)
                .run(baselines.getOrDefault(machine.target(), Map.of()), size));
  }

  private Before inspect(Machine machine) {
    CheckRunner runner = new CheckRunner(verification, machine);
    Map<String, Fragment.Outcome> baselines = runner.takeBaselines();
    List<CheckResult> trial = runner.run(baselines, new ReportSize()).checks();
    return new Before(
        machine.target(),
        baselines,
        trial.stream().filter(check -> check.status() == Status.ERROR).findFirst());
  }

  /** Saves the user a long run that cannot be judged. */
  private void warnOfErrors(List<Before> affected) {
    if (affected.isEmpty()) {
      return;
    }
    CheckResult first = affected.get(0).error().orElseThrow();
    String warning =
        "this run may not be judged on %s\n%s%s\n%s"
            .formatted(
                Text.firstFew(affected.stream().map(Before::target).toList(), MAX_NAMED_TARGETS),
                affected.size() > 1 ? "On the first: " : "",
                first.summary(),
                Objects.requireNonNullElse(first.remedy(), ""));
    verification.invocation().progress().warn(warning.strip());
  }
}
