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
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.Grants;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Selection;
import dev.ingot.verify.Targets;
import dev.ingot.verify.Verifier;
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

@Command(name = "verify", description = "Run an image's checks, and keep the result for publish.")
final class VerifyCommand implements Callable<Integer> {
  @ParentCommand private IngotCommand ingot;

  @Parameters(
      paramLabel = "IMAGE",
      arity = "0..1",
      description =
          "A name in the engine, a registry reference, or oci:DIR[:TAG]. Without one, the hardware checks of --profile run on the machine itself.")
  private @Nullable String image;

  @Mixin private TargetOptions targets;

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
      description = "Pass a variable to hardware checks. Its value is blanked in reports.")
  private List<String> variables = new ArrayList<>();

  @Option(
      names = "--mount",
      paramLabel = "SRC:DST",
      description = "Mount a path for hardware checks.")
  private List<Grants.Mount> mounts = new ArrayList<>();

  @Mixin private ChecksOptions checks;
  @Mixin private ReportOptions reports;
  @Mixin private AttachOptions attachments;

  @Override
  public Integer call() {
    Invocation invocation = ingot.invocation();
    if (image != null && Targets.namesAFleet(image)) {
      throw Failure.input(
          "\"%s\" is a target, not an IMAGE. Write --on before each target".formatted(image));
    }
    attachments.validate(image != null);
    if (image != null) {
      ImageFinder.prepare(image, ingot.engines());
    }
    ChecksSource source = checks.source(ingot.profiles());
    Verifier verifier =
        targets.verifier(
            invocation,
            image == null ? Targets.HOST : Targets.CONTAINER,
            Grants.of(variables, mounts, invocation.environment()));
    Selection selection = new Selection(only, all);
    Report report;
    List<Consumer<Report>> keepers = new ArrayList<>();
    if (image != null) {
      Image found = attachments.find(image, ingot.images(), verifier::platform);
      ImageUnderTest underTest =
          new ImageUnderTest(
              image, found, source.of(image, found.labels()), ingot.engines(), invocation);
      keepers.add(it -> new LocalResults(invocation.environment()).save(it, invocation.cleanup()));
      keepers.add(attachments.prepare(underTest, invocation));
      report = verifier.verify(underTest, selection, checks.required());
    } else {
      ChecksLabel label =
          source
              .profile()
              .orElseThrow(
                  () ->
                      Failure.input(
                          "name an IMAGE to verify, or give --profile to check this machine"));
      report = verifier.verifyBare(label, selection, checks.required());
    }
    return reports.deliver(report, checks.required(), keepers, ingot, ingot.terminal().results());
  }
}
