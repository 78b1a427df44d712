package dev.ingot.verify;

import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.Suite;
import dev.ingot.oci.Platform;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Runs an image's checks, or a profile's on a bare machine, wherever the user asks. */
public record Verifier(Invocation invocation, List<Target> targets, Grants grants, boolean sudo) {
  /** The platform that most of the fleets' machines have. Empty if there is none to ask. */
  public Optional<Platform> platform() {
    Suite nothing = new Suite(Kind.CONTAINER, Optional.empty(), Map.of(), Set.of());
    Visit bare = new Visit(invocation, nothing, Optional.empty(), Map.of(), Grants.NONE, false);
    List<Platform> all =
        targets.stream().flatMap(target -> target.platforms(bare).stream()).toList();
    return all.stream()
        .distinct()
        .max(Comparator.comparing(one -> Collections.frequency(all, one)));
  }

  public Report verify(ImageUnderTest underTest, Selection selection, Set<Stage> required) {
    if (underTest.checks().suite().kind() == Kind.BOOTC && !grants.mounts().isEmpty()) {
      throw Failure.input(
          "--mount has no use with a bootc image, whose checks run on the machine itself");
    }
    List<TargetResult> results = run(underTest.checks().suite(), Optional.of(underTest), selection);
    return Report.of(underTest.identity(), underTest.checks(), results, required);
  }

  /** Only for checks from the user's own profile: their commands run on the machine itself. */
  public Report verifyBare(ChecksLabel checks, Selection selection, Set<Stage> required) {
    Suite suite = checks.suite();
    if (!grants.mounts().isEmpty()) {
      throw Failure.input("--mount needs an IMAGE to mount into");
    }
    if (suite.checks().values().stream().noneMatch(check -> check.stage() == Stage.HARDWARE)) {
      throw Failure.input("the profile has no hardware checks, and the others need an IMAGE");
    }
    return Report.of(null, checks, run(suite, Optional.empty(), selection), required);
  }

  /** Takes the checks' baselines on every machine, lets {@code work} happen, and then judges. */
  public Report watch(ChecksLabel checks, Runnable work) {
    Visit visit = new Visit(invocation, checks.suite(), Optional.empty(), Map.of(), grants, sudo);
    EvidenceBudget budget = new EvidenceBudget();
    Map<String, Baselines> before = new HashMap<>();
    List<WatchBaseline> outsets = onEachSite(visit, site -> WatchBaseline.of(visit, site));
    outsets.forEach(baseline -> before.put(baseline.target(), baseline.baselines()));
    WatchBaseline.warning(outsets).ifPresent(invocation.progress()::warn);
    work.run();
    List<TargetResult> results =
        onEachSite(
            visit,
            site ->
                new Verification(visit, site)
                    .run(before.getOrDefault(site.target(), Baselines.NONE), budget));
    return Report.of(null, checks, results, Set.of());
  }

  private List<TargetResult> run(
      Suite suite, Optional<ImageUnderTest> subject, Selection selection) {
    Visit visit = new Visit(invocation, suite, subject, selection.leftOut(suite), grants, sudo);
    EvidenceBudget budget = new EvidenceBudget();
    return onEachSite(
        visit, site -> new Verification(visit, site).run(Baselines.take(visit, site), budget));
  }

  private <T> List<T> onEachSite(Visit visit, Function<Site, T> work) {
    targets.forEach(target -> target.vet(visit));
    List<T> answers =
        targets.stream().flatMap(target -> target.visit(visit, work).stream()).toList();
    invocation.cleanup().throwIfStopping(); // Checks that a signal killed are no verdict.
    return answers;
  }
}
