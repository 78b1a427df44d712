package dev.ingot.cli;

import dev.ingot.builder.BuildOptions;
import dev.ingot.builder.Builder;
import dev.ingot.builder.plan.Layers;
import dev.ingot.cli.options.PlatformOptions;
import dev.ingot.cli.options.StepOptions;
import dev.ingot.cli.options.VariableOptions;
import dev.ingot.oci.layer.Compression;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "lock",
    description = "Pin a profile's base and packages in NAME.lock, and print what changed.")
final class LockCommand implements Runnable {

  @ParentCommand private IngotCommand ingot;
  @Mixin private VariableOptions variables;
  @Mixin private PlatformOptions platforms;
  @Mixin private StepOptions steps;

  @Parameters(paramLabel = "PROFILE", description = "A shipped profile's name, or a file.")
  private String profile;

  @Override
  public void run() {
    BuildOptions options =
        new BuildOptions(
            Optional.empty(),
            Optional.empty(),
            platforms.list(),
            steps.secrets(ingot.invocation().environment()),
            ingot.extraCertificates(),
            List.of(),
            /* refresh= */ true,
            Compression.GZIP,
            Layers.STEPS,
            steps.verbose(),
            steps.debug());
    new Builder(ingot.invocation(), ingot.engines(), ingot.stores())
        .lock(ingot.profiles().load(profile, variables.overrides()), options)
        .forEach(ingot.terminal().out()::println);
  }
}
