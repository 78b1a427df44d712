package dev.ingot.verify;

import static java.util.Objects.requireNonNull;

import dev.ingot.check.Blame;
import dev.ingot.check.Check;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import dev.ingot.verify.probe.Fragment;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Runs a suite on one machine, in rounds. A round holds each check whose needs are settled, and
 * costs one probe for each shell, however many checks there are.
 */
final class Verification {
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private record Job(String id, CheckAttempt attempt, Probe.Scope side, Fragment fragment) {}

  private final Visit visit;
  private final Site site;
  private final Map<String, CheckDefinition> pending;
  private final Map<String, Check> checks = new HashMap<>();
  private final Map<String, CheckResult> results = new HashMap<>();
  private final Set<String> holding = new HashSet<>();
  private final Set<String> last = new HashSet<>();
  private final Map<String, Long> firstTried = new HashMap<>();

  Verification(Visit visit, Site site) {
    this.visit = visit;
    this.site = site;
    this.pending = new LinkedHashMap<>(visit.suite().checks());
  }

  TargetResult run(Baselines baselines, EvidenceBudget budget) {
    Instant started = Instant.now();
    Map<String, CheckDefinition> all = visit.suite().checks();
    all.forEach(
        (id, definition) -> {
          Check check = definition.check().in(visit.context());
          Optional<Finding> foregone = site.foregone().apply(definition);
          foregone
              .filter(finding -> finding.status() == Status.SKIP)
              .or(
                  () ->
                      Optional.ofNullable(visit.leftOut().get(id))
                          .map(why -> Finding.skip("%s", why)))
              .or(() -> foregone)
              .or(() -> baselines.lack(id, check))
              .ifPresentOrElse(
                  finding -> settle(id, finding, Duration.ZERO),
                  () -> checks.put(id, baselines.complete(id, check)));
        });
    checks.forEach(
        (id, check) -> {
          if (check.probe().options().contains(Probe.Option.LAST)) {
            last.add(id);
          }
        });
    while (!pending.isEmpty()) {
      int before = pending.size();
      round();
      if (pending.size() == before) {
        pause();
      }
    }
    List<CheckResult> ordered = all.keySet().stream().map(results::get).map(budget::trim).toList();
    return TargetResult.of(site.target(), site.machine(), started, ordered)
        .withVersions(site.versions());
  }

  private void round() {
    Map<Shell, List<Job>> probes = new LinkedHashMap<>();
    for (String id : due()) {
      CheckDefinition definition = requireNonNull(pending.get(id));
      List<String> unmet =
          definition.needs().stream().filter(need -> !holding.contains(need)).toList();
      if (unmet.isEmpty()) {
        addJobs(id, definition, probes);
      } else {
        settle(id, Finding.skip("needs %s", String.join(", ", unmet)), Duration.ZERO);
      }
    }
    probes.forEach(
        (shell, jobs) -> {
          Iterator<Job> next = jobs.iterator();
          new ProbeRun(visit.invocation())
              .run(
                  shell,
                  jobs.stream().map(Job::fragment).toList(),
                  outcome -> collect(next.next(), outcome));
        });
  }

  /** Those whose needs are settled. One that judges what the run caused waits for the others. */
  private List<String> due() {
    List<String> ready =
        pending.entrySet().stream()
            .filter(check -> check.getValue().needs().stream().noneMatch(pending::containsKey))
            .map(Map.Entry::getKey)
            .toList();
    List<String> early = ready.stream().filter(id -> !last.contains(id)).toList();
    return early.isEmpty() ? ready : early;
  }

  private void addJobs(String id, CheckDefinition definition, Map<Shell, List<Job>> probes) {
    Check check = requireNonNull(checks.get(id));
    Probe probe = check.probe();
    CheckAttempt attempt = new CheckAttempt(check, probe, visit.context().kernelOwner());

    new TreeMap<>(probe.fragments())
        .forEach(
            (side, script) -> {
              Shell shell =
                  site.shells().apply(new Site.Placement(side, definition.stage(), probe));
              if (side == Probe.Scope.IMAGE && definition.stage() == Stage.HARDWARE) {
                shell = visit.grants().exportedIn(shell);
              }
              probes
                  .computeIfAbsent(shell, unused -> new ArrayList<>())
                  .add(
                      new Job(
                          id,
                          attempt,
                          side,
                          Fragment.of(script, definition.timeout(), probe.options())));
            });
  }

  private void collect(Job job, Fragment.Outcome outcome) {
    Optional<Finding> finding = job.attempt().add(job.side(), outcome);
    if (finding.isEmpty()) {
      return;
    }
    long now = System.nanoTime();
    boolean first = !firstTried.containsKey(job.id());
    long since = firstTried.computeIfAbsent(job.id(), id -> now - job.attempt().took().toNanos());
    Duration spent = Duration.ofNanos(now - since);
    Duration patience = requireNonNull(pending.get(job.id())).waitLimit();
    if (finding.get().status().passed() || spent.compareTo(patience) >= 0) {
      settle(job.id(), finding.get(), spent);
    } else if (first) {
      visit
          .invocation()
          .progress()
          .note(
              Text.oneLine(
                  "%s: waiting up to %d s for %s"
                      .formatted(site.machine(), patience.toSeconds(), job.id())));
    }
  }

  private void settle(String id, Finding finding, Duration took) {
    CheckDefinition definition = requireNonNull(pending.remove(id));
    if (finding.status().passed()) {
      holding.add(id);
    }
    Finding shown = visit.subject().isEmpty() ? finding.blaming(Blame.HOST) : finding;
    if (definition.stage() == Stage.HARDWARE) {
      shown = shown.rewritten(visit.grants().redactor()::redact);
    }
    results.put(id, CheckResult.of(id, definition, shown, took));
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
