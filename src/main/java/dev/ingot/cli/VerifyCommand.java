package dev.ingot.cli;

import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.cli.options.AttachOptions;
import dev.ingot.cli.options.ChecksOptions;
import dev.ingot.cli.options.ReportOptions;
import dev.ingot.cli.options.TargetOptions;
import dev.ingot.engine.ImageFinder;
import dev.ingot.oci.Image;
import dev.ingot.report.LocalResults;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Selection;
import dev.ingot.verify.Targets;
import dev.ingot.verify.Verification;
import dev.ingot.verify.local.ContainerTarget;
import dev.ingot.verify.local.HostTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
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

  @Mixin private ChecksOptions checks;
  @Mixin private ReportOptions reports;
  @Mixin private AttachOptions attachments;

  private boolean saved;

  @Override
  public Integer call() {
    Invocation invocation = ingot.invocation();
    reports.removeOld(invocation.progress());
    attachments.removeOldSbom(invocation.progress());
    if (image != null && Targets.isFleet(image)) {
      throw Failure.input(
          "\"%s\" is a target, not an IMAGE. Write --on before each target".formatted(image));
    }
    attachments.validate(image != null);
    if (image != null) {
      ImageFinder.prepare(image, ingot.engines());
    }
    ChecksSource source = checks.source(ingot.profiles());
    HardwareInputs inputs = HardwareInputs.of(variables, mounts, invocation.environment());
    Targets targets = on.parse(invocation, image == null ? HostTarget.NAME : ContainerTarget.NAME);
    Selection selection = new Selection(only, all);
    Report report;
    List<Consumer<Report>> savers = new ArrayList<>();
    if (image != null) {
      Image found =
          attachments.find(image, ingot.images(), () -> targets.mostCommonPlatform(invocation));
      ChecksLabel label = source.of(image, found.labels());
      ImageUnderTest underTest =
          new ImageUnderTest(image, found, label, ingot.engines(), invocation);
      savers.add(
          it -> {
            new LocalResults(invocation.environment()).save(it, invocation.cleanup());
            saved = true;
          });
      savers.add(attachments.prepare(underTest, invocation));
      List<TargetResult> results =
          Verification.ofImage(underTest, selection, inputs, on.sudo()).run(targets);
      report = Report.of(underTest.identity(), label, results, checks.required());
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
              .run(targets);
      report = Report.of(null, label, results, checks.required());
    }
    int exitCode =
        reports.deliver(report, checks.required(), savers, ingot, ingot.terminal().results());
    if (image != null) {
      attachments.requireStored(saved);
    }
    List<String> neverRun = selection.neverRun(report);
    if (exitCode == 0 && !neverRun.isEmpty()) {
      throw Failure.environment(String.join("\n", neverRun));
    }
    return exitCode;
  }
}
