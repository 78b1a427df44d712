package dev.ingot.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Platform;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Connects to what Docker's own client would use, which may well be Podman. */
final class Docker {
  static final List<String> ENDPOINT_VARIABLES = List.of("DOCKER_HOST", "DOCKER_CONTEXT");

  private static final String DEFAULT_HOST = "unix:///var/run/docker.sock";
  private static final Command CLIENT = Command.of("docker");

  private final Invocation invocation;
  private final Environment environment;

  Docker(Invocation invocation) {
    this.invocation = invocation;
    this.environment = invocation.environment();
  }

  Engine connect() {
    Optional<String> named = environment.get("DOCKER_HOST");
    if (named.flatMap(EngineApi::socketOf).isPresent()) {
      return connect(named.get(), Map.of());
    }
    requireClient();
    if (clientSays("--version").startsWith("podman")) {
      return new Podman(invocation).connect(CLIENT, environment.get("CONTAINER_HOST"));
    }
    String host =
        named.orElseGet(
            () -> clientSays("context", "inspect", "--format={{.Endpoints.docker.Host}}"));
    return rootlessInsteadOf(host)
        .map(rootless -> connect(rootless, Map.of("DOCKER_HOST", rootless)))
        .orElseGet(() -> connect(host, Map.of()));
  }

  private Engine connect(String host, Map<String, String> variables) {
    EngineApi api = EngineApi.reach(invocation, Optional.of(host), CLIENT);
    JsonNode version = api.get("/version");
    if (version.path("Components").findValuesAsText("Name").contains("Podman Engine")) {
      // Podman has no BuildKit, so only its own client can build with secrets and cache mounts.
      Podman podman = new Podman(invocation);
      Command client = podman.client().withVariables(Map.of("CONTAINER_HOST", host));
      return podman.connect(client, Optional.of(host));
    }
    requireClient();
    JsonNode info = api.get("/info");
    Engine.Facts facts =
        new Engine.Facts(
            EngineKind.DOCKER,
            version.path("Version").asText(),
            info.path("SecurityOptions").toString().contains("name=rootless"),
            new Platform(version.path("Os").asText(), version.path("Arch").asText(), ""),
            !info.path("DriverStatus").toString().contains("io.containerd.snapshotter"));
    return new Engine(invocation, facts, api, new EngineCli.DockerCli(invocation, variables));
  }

  /** The user's rootless daemon, when nothing chose another and the system's is out of reach. */
  private Optional<String> rootlessInsteadOf(String host) {
    boolean chosen = ENDPOINT_VARIABLES.stream().anyMatch(v -> environment.get(v).isPresent());
    if (chosen
        || !host.equals(DEFAULT_HOST)
        || EngineApi.socketOf(host).filter(Files::isWritable).isPresent()) {
      return Optional.empty();
    }
    return environment
        .get("XDG_RUNTIME_DIR")
        .map(directory -> Path.of(directory, "docker.sock"))
        .filter(Files::exists)
        .map(socket -> "unix://" + socket);
  }

  private void requireClient() {
    if (environment.which(CLIENT.program()).isEmpty()) {
      throw Failure.environment("docker is not on PATH");
    }
  }

  private String clientSays(String... arguments) {
    return invocation.processes().run(CLIENT.with(arguments)).orFail("reach Docker").strip();
  }
}
