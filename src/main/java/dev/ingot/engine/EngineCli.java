package dev.ingot.engine;

import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.util.List;
import java.util.Map;

/** An engine's command-line client, with the options that this machine needs. */
sealed interface EngineCli {
  /** The client, ready for a subcommand. */
  Command base();

  /** A {@code build} that has secrets and cache mounts. */
  Command build();

  /** Added to every {@code run}. */
  List<String> runOptions();

  record PodmanCli(Command base, List<String> runOptions) implements EngineCli {
    @Override
    public Command build() {
      return base.with("build").with(runOptions);
    }
  }

  record DockerCli(Invocation invocation, Map<String, String> variables) implements EngineCli {
    private static final Map<String, String> BUILD_VARIABLES =
        Map.of(
            "DOCKER_BUILDKIT", "1",
            "BUILDKIT_PROGRESS", "plain",
            // Only the daemon's own builder sees its images, and leaves the result among them.
            "BUILDX_BUILDER", "",
            // Attestations would turn the one image into an index.
            "BUILDX_NO_DEFAULT_ATTESTATIONS", "1");

    @Override
    public Command base() {
      return Command.of("docker").withVariables(variables);
    }

    /** From version 23 a client has BuildKit only as a plug-in, so try each one on PATH. */
    @Override
    public Command build() {
      return invocation.environment().whichAll("docker").stream()
          .map(client -> Command.of(client.toString(), "build"))
          .map(build -> build.withVariables(variables).withVariables(BUILD_VARIABLES))
          .filter(this::takesSecrets)
          .findFirst()
          .orElseThrow(
              () ->
                  Failure.environment(
                      "cannot build with Docker: its client lacks BuildKit. Install the package"
                          + " docker-buildx-plugin (on Debian and Ubuntu: docker-buildx)."));
    }

    private boolean takesSecrets(Command build) {
      return invocation.processes().run(build.with("--help")).stdout().contains("--secret");
    }

    @Override
    public List<String> runOptions() {
      return List.of();
    }
  }
}
