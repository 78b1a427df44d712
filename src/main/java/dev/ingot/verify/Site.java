package dev.ingot.verify;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.system.Failure;
import dev.ingot.verify.probe.Shell;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One machine, ready to run probes.
 *
 * @param target as written after {@code --on}, for this machine alone
 * @param shells where a fragment runs. Fragments whose shells are equal share one probe
 * @param foregone the finding of a check that cannot run here
 * @param versions of its kernel, driver and firmware, where they were looked for
 */
public record Site(
    String target,
    String machine,
    Function<Placement, Shell> shells,
    Function<CheckDefinition, Optional<Finding>> foregone,
    Map<String, String> versions) {

  /** What decides where a fragment runs. */
  public record Placement(Probe.Scope side, Stage stage, Probe probe) {
    public boolean isInImage() {
      return side == Probe.Scope.IMAGE;
    }
  }

  /** A site that skips some stages, each for its reason. */
  public static Site of(
      String target,
      String machine,
      Function<Placement, Shell> shells,
      Map<Stage, String> skipped) {
    return new Site(
        target,
        machine,
        shells,
        check ->
            Optional.ofNullable(skipped.get(check.stage())).map(why -> Finding.skip("%s", why)),
        Map.of());
  }

  /** A machine on which nothing runs, and each check that would have has this finding. */
  public static Site unreached(
      String target, String machine, Map<Stage, String> skipped, Finding finding) {
    return of(
            target,
            machine,
            placement -> {
              throw Failure.environment(finding.summary());
            },
            skipped)
        .obstructed(finding);
  }

  /** The same site, where each check that would have run has this finding instead. */
  public Site obstructed(Finding finding) {
    return unless(check -> Optional.of(finding));
  }

  /** The same site, where {@code more} may keep a check from running too. */
  public Site unless(Function<CheckDefinition, Optional<Finding>> more) {
    return new Site(
        target,
        machine,
        shells,
        check -> foregone.apply(check).or(() -> more.apply(check)),
        versions);
  }

  public Site withVersions(Map<String, String> newVersions) {
    return new Site(target, machine, shells, foregone, newVersions);
  }
}
