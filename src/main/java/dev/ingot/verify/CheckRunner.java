package dev.ingot.verify;

import static java.util.Objects.requireNonNull;

import dev.ingot.check.Blame;
import dev.ingot.check.Check;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.Status;
import dev.ingot.check.general.StartCheck;
import dev.ingot.report.CheckResult;
import dev.ingot.report.ReportSize;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import dev.ingot.verify.probe.Fragment;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the checks on one machine, once, in rounds. A round has every check whose {@code needs} have
 * finished, and sends one script to each shell, however many checks there are.
 *
 * <p>A check of content must see the image as it was built. So it runs in the first round, ahead of
 * whatever could write to its container, and its finding is held until its needs have finished.
 */
final class CheckRunner {
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  /** When a check runs in its round: the less it could change, the earlier. */
  private enum Order {
    READS_CONTENT,
    LOADS_CONTENT,
    OTHER;

    static Order of(Stage stage, Probe probe) {
      Set<Probe.Option> options = probe.options();
      if (stage != Stage.IMAGE
          || !probe.fragments().keySet().equals(Set.of(Probe.Scope.IMAGE))
          || options.contains(Probe.Option.RUNS_COMMANDS)) {
        return OTHER;
      }
      return options.contains(Probe.Option.RUNS_IMAGE_CODE) ? LOADS_CONTENT : READS_CONTENT;
    }
  }

  /** One fragment of one check. */
  private record Job(String id, CheckAttempt attempt, Probe.Scope scope, Fragment fragment) {}

  /** What a check found, and how long that took. */
  private record Held(Finding finding, Duration took) {}

  private final Verification verification;
  private final Machine machine;
  private final ProbeRun probes;
  private final Map<String, CheckDefinition> pending;
  private final Map<String, Check> checks = new HashMap<>();
  private final Map<String, CheckResult> results = new HashMap<>();
  private final Map<String, Held> held = new HashMap<>();
  private final Set<String> passed = new HashSet<>();
  private final Set<String> runLast = new HashSet<>();
  private final Map<String, Order> orders = new HashMap<>();
  private final Map<String, Long> firstTried = new HashMap<>();

  CheckRunner(Verification verification, Machine machine) {
    this.verification = verification;
    this.machine = machine;
    this.probes = new ProbeRun(verification.invocation());
    this.pending = new LinkedHashMap<>(verification.suite().checks());
  }

  /** Records the starting state, by check id, for the checks in which only later events count. */
  Map<String, Fragment.Outcome> takeBaselines() {
    Map<String, Fragment.Outcome> baselines = new HashMap<>();
    pending.forEach(
        (id, definition) -> {
          Check check = definition.check().withContext(verification.context());
          if (check.baseline().isPresent() && whyNotRun(id, definition).isEmpty()) {
            probes.run(
                machine.shell(Probe.Scope.MACHINE, definition.stage(), check.probe()),
                List.of(new Fragment(check.baseline().get(), definition.timeout(), false)),
                outcome -> baselines.put(id, outcome));
          }
        });
    return baselines;
  }

  TargetResult run(Map<String, Fragment.Outcome> baselines, ReportSize size) {
    Instant started = Instant.now();
    Map<String, CheckDefinition> all = verification.suite().checks();
    all.forEach((id, definition) -> prepare(id, definition, baselines));
    while (!pending.isEmpty()) {
      int before = results.size() + held.size();
      runRound();
      if (results.size() + held.size() == before) {
        pause();
      }
    }
    List<CheckResult> ordered =
        Stream.concat(all.keySet().stream().map(results::get), machine.finish().stream())
            .map(size::trim)
            .toList();
    return TargetResult.of(machine.target(), machine.name(), started, ordered)
        .withOptions(machine.options())
        .withVersions(machine.versions());
  }

  /** Finishes a check that cannot run, and gives any other its context and baseline. */
  private void prepare(
      String id, CheckDefinition definition, Map<String, Fragment.Outcome> baselines) {
    Check check = definition.check().withContext(verification.context());
    Optional<Finding> early = whyNotRun(id, definition);
    if (early.isEmpty() && check.baseline().isPresent()) {
      Fragment.Outcome baseline = baselines.getOrDefault(id, Fragment.Outcome.lost("no answer"));
      early =
          baseline
              .error()
              .map(why -> Finding.error("cannot tell what was there before the run: %s", why));
      check = early.isEmpty() ? check.withBaseline(baseline.output()) : check;
    }
    if (early.isEmpty() && definition.stage() == Stage.IMAGE && check.needsLayers()) {
      try {
        check = check.withLayers(verification.image().orElseThrow().layers().get());
      } catch (Failure e) {
        verification.invocation().cleanup().throwIfStopping();
        early = Optional.of(Finding.error(e));
      }
    }
    if (early.isPresent()) {
      finish(id, early.get(), Duration.ZERO);
      return;
    }
    checks.put(id, check);
    orders.put(id, Order.of(definition.stage(), check.probe()));
    if (check.probe().options().contains(Probe.Option.LAST)) {
      runLast.add(id);
    }
  }

  /** Skips come first, so that a check which would not have run anyway reports no error. */
  private Optional<Finding> whyNotRun(String id, CheckDefinition definition) {
    Optional<Finding> blocker = machine.blocker(definition);
    return skip(machine.skippedStages().get(definition.stage()))
        .or(() -> blocker.filter(finding -> finding.status() == Status.SKIP))
        .or(() -> skip(verification.unselected().get(id)))
        .or(() -> blocker);
  }

  private static Optional<Finding> skip(@Nullable String reason) {
    return Optional.ofNullable(reason).map(text -> Finding.skip("%s", text));
  }

  private void runRound() {
    Map<Shell, List<Job>> jobsByShell = new LinkedHashMap<>();
    List<String> benchmarks = new ArrayList<>();
    for (String id : due()) {
      CheckDefinition definition = requireNonNull(pending.get(id));
      List<String> unmet =
          definition.needs().stream().filter(need -> !passed.contains(need)).toList();
      Held earlier = held.get(id);
      if (!unmet.isEmpty() && !isWaiting(id)) {
        finish(id, Finding.skip("needs %s", String.join(", ", unmet)), Duration.ZERO);
      } else if (earlier != null) {
        finish(id, earlier.finding(), earlier.took());
      } else if (definition.check().probe().options().contains(Probe.Option.MEASURES)) {
        benchmarks.add(id);
      } else {
        addJobs(id, definition, jobsByShell);
      }
    }
    runJobs(jobsByShell, this::collect);
    benchmarks.forEach(this::runBenchmark);
  }

  private void runBenchmark(String id) {
    Map<Shell, List<Job>> jobsByShell = new LinkedHashMap<>();
    addJobs(id, requireNonNull(pending.get(id)), jobsByShell);
    KernelLogWatch watch = new KernelLogWatch(verification.suite(), machine, probes);
    Map<Job, Finding> findings = new HashMap<>();
    runJobs(jobsByShell, findings::put);
    findings.forEach((job, finding) -> collect(job, watch.qualify(finding)));
  }

  /** Passes on each check's finding, with the job that completed it. */
  private void runJobs(Map<Shell, List<Job>> jobsByShell, BiConsumer<Job, Finding> findings) {
    jobsByShell.forEach(
        (shell, jobs) -> {
          Iterator<Job> next = jobs.iterator();
          List<Fragment> fragments = jobs.stream().map(Job::fragment).toList();
          probes.run(
              shell,
              fragments,
              outcome -> {
                Job job = next.next();
                job.attempt().add(job.scope(), outcome).ifPresent(it -> findings.accept(job, it));
              });
        });
  }

  /** The checks whose needs have finished. One that judges what the run caused goes last. */
  private List<String> due() {
    List<String> ready =
        pending.keySet().stream()
            .filter(
                id -> !isWaiting(id) || (orders.get(id) != Order.OTHER && !held.containsKey(id)))
            .sorted(Comparator.comparing(id -> requireNonNull(orders.get(id))))
            .toList();
    List<String> early = ready.stream().filter(id -> !runLast.contains(id)).toList();
    return early.isEmpty() ? ready : early;
  }

  private boolean isWaiting(String id) {
    return requireNonNull(pending.get(id)).needs().stream().anyMatch(pending::containsKey);
  }

  private void addJobs(String id, CheckDefinition definition, Map<Shell, List<Job>> jobsByShell) {
    Check check = requireNonNull(checks.get(id));
    Probe probe = check.probe();
    CheckAttempt attempt =
        new CheckAttempt(check, probe, definition.stage(), verification.context().kernelOwner());
    new TreeMap<>(probe.fragments())
        .forEach(
            (scope, script) -> {
              Shell shell = machine.shell(scope, definition.stage(), probe);
              if (scope == Probe.Scope.IMAGE && definition.stage() == Stage.HARDWARE) {
                shell = verification.inputs().withVariables(shell);
              }
              Fragment fragment = Fragment.of(script, definition.timeout(), probe.options());
              jobsByShell
                  .computeIfAbsent(shell, unused -> new ArrayList<>())
                  .add(new Job(id, attempt, scope, fragment));
            });
  }

  /** A check with {@code wait} stays pending until it passes or its time is up. */
  private void collect(Job job, Finding finding) {
    long now = System.nanoTime();
    boolean first = !firstTried.containsKey(job.id());
    long since = firstTried.computeIfAbsent(job.id(), id -> now - job.attempt().took().toNanos());
    Duration spent = Duration.ofNanos(now - since);
    Duration limit = requireNonNull(pending.get(job.id())).waitLimit();
    if (finding.status().passed() || spent.compareTo(limit) >= 0) {
      boolean needsPassed = passed.containsAll(requireNonNull(pending.get(job.id())).needs());
      if (needsPassed) {
        finish(job.id(), finding, spent);
      } else {
        held.put(job.id(), new Held(finding, spent));
      }
    } else if (first) {
      String note =
          "%s: waiting up to %d s for %s".formatted(machine.name(), limit.toSeconds(), job.id());
      verification.invocation().progress().note(Text.oneLine(note));
    }
  }

  private void finish(String id, Finding finding, Duration took) {
    CheckDefinition definition = requireNonNull(pending.remove(id));
    if (finding.status().passed()) {
      passed.add(id);
    }
    Finding shown =
        verification.image().isEmpty()
            ? finding.blaming(Blame.HOST)
            : orStartFailure(definition, finding);
    if (definition.stage() == Stage.HARDWARE) {
      shown = shown.rewritten(verification.inputs().redactor()::redact);
    }
    results.put(id, CheckResult.of(id, definition, shown, took));
  }

  /** An image that cannot start fails the check of that, or else every check that it stops. */
  private Finding orStartFailure(CheckDefinition definition, Finding finding) {
    Optional<Finding> failure =
        verification.image().flatMap(it -> StartFailure.behind(finding, it.image().user()));
    if (failure.isEmpty()) {
      return StartFailure.explainHost(finding);
    }
    boolean reportedElsewhere =
        !(definition.check() instanceof StartCheck)
            && verification
                .selected()
                .anyMatch(
                    it ->
                        it.check() instanceof StartCheck
                            && it.stage() == Stage.IMAGE
                            && it.needs().isEmpty()
                            && it.countsForGate());
    return reportedElsewhere ? Finding.skip("not run: %s", failure.get().summary()) : failure.get();
  }

  private static void pause() {
    try {
      Thread.sleep(RETRY_PAUSE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.environment("interrupted");
    }
  }
}
