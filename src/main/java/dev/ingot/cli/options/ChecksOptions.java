package dev.ingot.cli.options;

import dev.ingot.check.Stage;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.profile.ProfileLoader;
import dev.ingot.system.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code verify} and {@code publish} that select the checks and required stages. */
public final class ChecksOptions {
  @Option(
      names = "--profile",
      paramLabel = "PROFILE",
      description = "Use this profile's checks instead of the image's.")
  private @Nullable String profile;

  @Mixin private VariableOptions variables;

  @Option(
      names = "--require",
      paramLabel = "STAGE",
      split = ",",
      description = "Require this stage to pass: image, boot or hardware.")
  private List<Stage> required = new ArrayList<>();

  public ChecksSource source(ProfileLoader loader) {
    if (profile == null && !variables.overrides().isEmpty()) {
      throw Failure.input(
          "--set needs --profile: an image's own checks were fixed when it was built");
    }
    return new ChecksSource(
        Optional.ofNullable(profile).map(name -> loader.checks(name, variables.overrides())));
  }

  public Set<Stage> required() {
    return Set.copyOf(required);
  }
}
