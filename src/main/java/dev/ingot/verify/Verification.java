package dev.ingot.verify;

import dev.ingot.check.Accelerator;
import dev.ingot.check.CheckContext;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import dev.ingot.check.Vendor;
import dev.ingot.check.measure.MeasureCheck;
import dev.ingot.check.suite.Suite;
import dev.ingot.oci.Platform;
import dev.ingot.report.ReportSize;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.measure.Baseline;
import dev.ingot.verify.measure.Benchmarks;
import dev.ingot.verify.probe.Shell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run of {@code verify} or {@code watch}: which checks to run, on which image.
 *
 * @param image empty if the checks run on the machines themselves
 * @param unselected the reason for each check that is not selected, by its id
 * @param sudo whether a machine's own shell runs through {@code sudo -n}
 */
public record Verification(
    Invocation invocation,
    Suite suite,
    Optional<ImageUnderTest> image,
    Map<String, String> unselected,
    HardwareInputs inputs,
    boolean sudo) {
  public static final String NO_BOOT = "a container does not boot";

  public static Verification ofImage(
      ImageUnderTest image, Selection selection, HardwareInputs inputs, boolean sudo) {
    Suite suite = image.checks().suite();
    if (suite.kind() == Kind.BOOTC && image.usesApptainer()) {
      throw Failure.input("--engine apptainer runs container images, and this is a bootc image");
    }
    if (suite.kind() == Kind.BOOTC && !inputs.mounts().isEmpty()) {
      throw Failure.input(
          "--mount has no use with a bootc image, whose checks run on the machine itself");
    }
    return new Verification(
        image.invocation(), suite, Optional.of(image), selection.unselected(suite), inputs, sudo);
  }

  /** Only for checks from the user's own profile: their commands run on the machine itself. */
  public static Verification withoutImage(
      Invocation invocation,
      Suite suite,
      Selection selection,
      HardwareInputs inputs,
      boolean sudo) {
    if (!inputs.mounts().isEmpty()) {
      throw Failure.input("--mount needs an IMAGE to mount into");
    }
    if (suite.checks().values().stream().noneMatch(check -> check.stage() == Stage.HARDWARE)) {
      throw Failure.input("the profile has no hardware checks, and the others need an IMAGE");
    }
    return new Verification(
        invocation, suite, Optional.empty(), selection.unselected(suite), inputs, sudo);
  }

  /** Every check of the suite, on the machines themselves and with no inputs. */
  public static Verification ofAll(Invocation invocation, Suite suite, boolean sudo) {
    return new Verification(
        invocation, suite, Optional.empty(), Map.of(), HardwareInputs.NONE, sudo);
  }

  /** Runs the checks on every machine of the targets. */
  public List<TargetResult> run(Targets targets) {
    return run(targets, Optional.empty());
  }

  /** The same, and compares the figures of benchmarks with the baseline's. */
  public List<TargetResult> run(Targets targets, Optional<Baseline> baseline) {
    Map<String, CheckDefinition> measuring = new LinkedHashMap<>(suite.checks());
    measuring.keySet().removeAll(unselected.keySet());
    measuring.values().removeIf(it -> !(it.check() instanceof MeasureCheck));
    Benchmarks benchmarks =
        new Benchmarks(measuring, image.map(it -> it.image().configDigest()), baseline);
    ReportSize size = new ReportSize();
    return benchmarks.compare(
        targets.forEachMachine(
            this,
            machine -> {
              CheckRunner runner = new CheckRunner(this, machine);
              return runner.run(runner.takeBaselines(), size);
            }));
  }

  /** The image, for a target that cannot work without one. */
  public ImageUnderTest requireImage(String target) {
    return image.orElseThrow(
        () ->
            Failure.input(
                "--on %s needs an IMAGE. Name one, or check this machine with --on host"
                    .formatted(target)));
  }

  /** The image, if hosts must run it in a container. They do not for a bootc image. */
  public Optional<ImageUnderTest> containerImage() {
    return image.filter(any -> suite.kind() == Kind.CONTAINER);
  }

  /** A run is about one image, so another platform's image from the same index will not do. */
  public void requirePlatform(Platform machine) {
    Optional<Platform> wanted =
        image.flatMap(ImageUnderTest::stored).map(it -> it.config().platform());
    if (wanted.isPresent() && !machine.matches(wanted.get())) {
      throw Failure.environment(
          "the machine is %s, and the image is for %s\nVerify such machines in a separate run."
              .formatted(machine, wanted.get()));
    }
  }

  /** The stages that no host can run in this verification, each with the reason. */
  public Map<Stage, String> skippedStages() {
    if (image.isEmpty()) {
      return Map.of(Stage.IMAGE, "needs an image", Stage.BOOT, "needs an image");
    }
    return suite.kind() == Kind.CONTAINER ? Map.of(Stage.BOOT, NO_BOOT) : Map.of();
  }

  public CheckContext context() {
    return image.map(ImageUnderTest::context).orElse(CheckContext.NO_IMAGE);
  }

  public Stream<CheckDefinition> selected() {
    return suite.checks().entrySet().stream()
        .filter(check -> !unselected.containsKey(check.getKey()))
        .map(Map.Entry::getValue);
  }

  /** What to ask a scheduler for: per vendor, the most cards that a selected check needs. */
  public Map<Vendor, Integer> cards() {
    return selected()
        .filter(check -> check.stage() == Stage.HARDWARE)
        .flatMap(check -> check.check().probe().cards().or(suite::accelerator).stream())
        .collect(
            Collectors.toMap(
                Accelerator::vendor, Accelerator::count, Math::max, LinkedHashMap::new));
  }

  /** The command that starts a machine's own shell, which reads its script from standard input. */
  public List<String> shellCommand() {
    return sudo ? List.of("sudo", "-n", "/bin/sh", "-s") : Shell.COMMAND;
  }

  /** The own shell of the machine that Ingot runs on. */
  public Shell localShell() {
    return new Shell.Local(invocation.processes(), Command.of(shellCommand()));
  }
}
