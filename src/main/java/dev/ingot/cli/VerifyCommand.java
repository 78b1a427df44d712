package dev.ingot.cli;

import dev.ingot.check.Stage;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.cli.console.Terminal;
import dev.ingot.cli.options.AttachOptions;
import dev.ingot.cli.options.ChecksOptions;
import dev.ingot.cli.options.PlatformOptions;
import dev.ingot.cli.options.ReportOptions;
import dev.ingot.cli.options.TargetOptions;
import dev.ingot.cli.options.VmOptions;
import dev.ingot.engine.ImageFinder;
import dev.ingot.oci.Image;
import dev.ingot.oci.Platform;
import dev.ingot.report.LocalResults;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.PlatformSelection;
import dev.ingot.verify.Selection;
import dev.ingot.verify.Targets;
import dev.ingot.verify.Verification;
import dev.ingot.verify.local.ContainerTarget;
import dev.ingot.verify.local.HostTarget;
import dev.ingot.verify.measure.Baseline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "verify", description = "Run an image's checks, and save the result for publish.")
final class VerifyCommand implements Callable<Integer> {
  @ParentCommand private IngotCommand ingot;

  @Parameters(
      paramLabel = "IMAGE",
      arity = "0..1",
      description =
          "A name in the engine, a registry reference, or oci:DIR[:TAG]. Without one, the hardware checks of --profile run on the machine itself.")
  private @Nullable String image;

  @Mixin private TargetOptions on;
  @Mixin private PlatformOptions platforms;
  @Mixin private VmOptions vm;

  @Option(
      names = "--only",
      paramLabel = "ID",
      description = "Run this check, and those that it needs. Separate several with commas.")
  private List<String> only = new ArrayList<>();

  @Option(names = "--all", description = "Also run the checks that say \"default: false\".")
  private boolean all;

  @Option(
      names = "--env",
      paramLabel = "NAME",
      description = "Pass a variable to hardware checks. Its value is redacted in reports.")
  private List<String> variables = new ArrayList<>();

  @Option(
      names = "--mount",
      paramLabel = "SRC:DST",
      description = "Mount a path for hardware checks.")
  private List<HardwareInputs.Mount> mounts = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "REPORT",
      description = "Compare each machine's figures with those in this earlier JSON report.")
  private @Nullable Path baselineFile;

  @Mixin private ChecksOptions checks;
  @Mixin private ReportOptions reports;
  @Mixin private AttachOptions attachments;

  private final List<Report> finished = new ArrayList<>();
  private final Set<Report> saved = new HashSet<>();
  private Optional<Baseline> baseline = Optional.empty();
  private int exitCode;

  @Override
  public Integer call() {
    Invocation invocation = ingot.invocation();
    if (baselineFile != null) {
      reports.rejectOverwriting(baselineFile, "--baseline");
    }
    reports.removeOld(invocation.progress());
    attachments.removeOldSbom(invocation.progress());
    if (image != null && Targets.isFleet(image)) {
      throw Failure.input(
          "\"%s\" is a target, not an IMAGE. Write --on before each target".formatted(image));
    }
    attachments.validate(image != null);
    if (image == null && !platforms.list().isEmpty()) {
      throw Failure.input("--platform needs an IMAGE");
    }
    if (image != null) {
      ImageFinder.prepare(image, ingot.engines());
    }
    baseline =
        Optional.ofNullable(baselineFile)
            .map(file -> Baseline.read(file, invocation.progress()::warn));
    ChecksSource source = checks.source(ingot.profiles());
    HardwareInputs inputs = HardwareInputs.of(variables, mounts, invocation.environment());
    Targets targets =
        vm.apply(
            on.parse(invocation, image == null ? HostTarget.NAME : ContainerTarget.NAME),
            ingot::images);
    Selection selection = new Selection(only, all);
    if (image != null) {
      String name = image;
      verifyImage(
          name,
          targets,
          found -> {
            ChecksLabel label = source.of(name, found.labels());
            return Verification.ofImage(
                new ImageUnderTest(name, found, label, ingot.engines(), invocation),
                selection,
                inputs,
                on.sudo());
          });
    } else {
      ChecksLabel label =
          source
              .profile()
              .orElseThrow(
                  () ->
                      Failure.input(
                          "name an IMAGE to verify, or give --profile to check this machine"));
      List<TargetResult> results =
          Verification.withoutImage(invocation, label.suite(), selection, inputs, on.sudo())
              .run(targets, baseline);
      deliver(Report.of(null, label, results, checks.required()), List.of());
    }
    exitCode = ReportOptions.worst(exitCode, reports.write(finished, ingot));
    if (image != null) {
      attachments.requireStored(finished, saved);
    }
    List<String> neverRun =
        finished.stream().flatMap(it -> selection.neverRun(it).stream()).distinct().toList();
    if (exitCode == 0 && !neverRun.isEmpty()) {
      throw Failure.environment(String.join("\n", neverRun));
    }
    return exitCode;
  }

  /** Each platform's result is stored as soon as it is known, whatever becomes of the next. */
  private void verifyImage(String name, Targets targets, Function<Image, Verification> prepare) {
    Invocation invocation = ingot.invocation();
    PlatformSelection selection =
        new PlatformSelection(platforms.list(), targets, ingot.engines(), invocation);
    Map<Platform, Supplier<Image>> offered = attachments.find(name, ingot.images());
    for (PlatformSelection.Run run : selection.select(name, offered, prepare)) {
      ImageUnderTest underTest = run.verification().image().orElseThrow();
      Consumer<Report> attacher = attachments.prepare(underTest, finished.isEmpty(), invocation);
      List<TargetResult> results = run.verification().run(run.targets(), baseline);
      Report.Image identity =
          offered.size() > 1
              ? underTest.identity().ofIndex(underTest.image().platform())
              : underTest.identity();
      deliver(
          Report.of(identity, underTest.checks(), results, checks.required()),
          List.of(this::save, attacher));
      if (!underTest.checks().suite().canProve(Stage.IMAGE)) {
        invocation
            .progress()
            .note(
                "The built-in checks prove no stage alone. To publish this image, add a check of your own under \"checks\"");
      }
    }
  }

  private void save(Report report) {
    new LocalResults(ingot.invocation().environment()).save(report, ingot.invocation().cleanup());
    saved.add(report);
  }

  private void deliver(Report report, List<Consumer<Report>> savers) {
    Terminal.Screen screen = ingot.terminal().results();
    if (!finished.isEmpty()) {
      screen.stream().println();
    }
    finished.add(report);
    exitCode =
        ReportOptions.worst(
            exitCode, reports.deliver(report, checks.required(), savers, ingot, screen));
  }
}
