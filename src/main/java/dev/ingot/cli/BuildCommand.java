package dev.ingot.cli;

import dev.ingot.builder.BuildOptions;
import dev.ingot.builder.Builder;
import dev.ingot.builder.MultiPlatformBuilder;
import dev.ingot.builder.plan.Layers;
import dev.ingot.cli.options.CompressionOptions;
import dev.ingot.cli.options.PlatformOptions;
import dev.ingot.cli.options.StepOptions;
import dev.ingot.cli.options.VariableOptions;
import dev.ingot.oci.Reference;
import dev.ingot.profile.lock.LockMigration;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.yaml.ScalarSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "build", description = "Build a profile's image, and print its reference.")
final class BuildCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;
  @Mixin private VariableOptions variables;

  @Parameters(paramLabel = "PROFILE", description = "A shipped profile's name, or a file.")
  private String profile;

  @Option(
      names = {"-t", "--tag"},
      paramLabel = "NAME",
      description =
          "The image's name in the engine. With several platforms, each gets -ARCH added. Default: localhost/ingot/NAME:latest.")
  private @Nullable String tag;

  @Option(
      names = "--push",
      paramLabel = "REPO",
      description = "Store the image as a candidate in a repository or an oci:DIR.")
  private @Nullable String push;

  @Option(
      names = "--cache-from",
      paramLabel = "REPO",
      description =
          "Reuse a foundation that was pushed to REPO. This trusts everyone who can write to it.")
  private List<String> cacheFrom = new ArrayList<>();

  @Option(names = "--refresh", description = "Rebuild the foundation with the latest packages.")
  private boolean refresh;

  @Option(
      names = "--layers",
      paramLabel = "KIND",
      description =
          "How --push divides what the steps add: by packages (the default), which keeps updates small, or by steps.")
  private @Nullable String layers;

  @Mixin private CompressionOptions compression;

  @Mixin private PlatformOptions platforms;
  @Mixin private StepOptions steps;

  @Override
  public void run() {
    if (push == null) {
      ingot.engines().connectInBackground();
    }

    Environment environment = ingot.invocation().environment();
    BuildOptions options =
        new BuildOptions(
            Optional.ofNullable(tag),
            Optional.ofNullable(push).map(Reference::parse),
            platforms.list(),
            steps.secrets(environment),
            ingot.extraCertificates(),
            cacheFrom.stream().map(Reference::parse).toList(),
            refresh,
            compression.choice(),
            layers(),
            steps.verbose(),
            steps.debug());
    new MultiPlatformBuilder(new Builder(ingot.invocation(), ingot.engines(), ingot.stores()))
        .build(
            LockMigration.load(profile, variables.overrides(), ingot.invocation().progress()),
            options,
            ingot.terminal().out()::println);
  }

  private Layers layers() {
    Layers chosen =
        Failure.reading(
            "--layers",
            () ->
                ScalarSchema.oneOf(Layers.class)
                    .parse(Objects.requireNonNullElse(layers, "packages")));
    if (push == null && layers != null && chosen == Layers.PACKAGES) {
      throw Failure.input(
          "--layers packages needs --push: an engine builds one layer for each step");
    }
    return chosen;
  }
}
