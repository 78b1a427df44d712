package dev.ingot.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Platform;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Connects to the Podman that its own client would use. */
final class Podman {
  static final List<String> ENDPOINT_VARIABLES = List.of("CONTAINER_HOST", "CONTAINER_CONNECTION");

  /** A service that was started without these would not obey them. */
  private static final List<String> SETTINGS_VARIABLES =
      List.of("CONTAINERS_CONF", "CONTAINERS_STORAGE_CONF", "STORAGE_DRIVER", "STORAGE_OPTS");

  private final Invocation invocation;
  private final Environment environment;

  Podman(Invocation invocation) {
    this.invocation = invocation;
    this.environment = invocation.environment();
  }

  Engine connect() {
    return connect(client(), environment.get("CONTAINER_HOST"));
  }

  /** The client, under the name it has where only its remote half is installed if need be. */
  Command client() {
    return Stream.of("podman", "podman-remote")
        .filter(program -> environment.which(program).isPresent())
        .findFirst()
        .map(Command::of)
        .orElseThrow(() -> Failure.environment("podman is not on PATH"));
  }

  /** Connects to what {@code client} talks to, whose address is {@code url} if that is known. */
  Engine connect(Command client, Optional<String> url) {
    EngineApi.warmUp();
    JsonNode info = info(client);
    NestedRunner runner = new NestedRunner(Path.of("/"), environment);
    Command cli = client;
    EngineApi api;
    boolean onThisMachine = true;
    if (info.at("/host/serviceIsRemote").asBoolean()) {
      api = EngineApi.reach(invocation, url, client);
      onThisMachine = url.flatMap(EngineApi::socketOf).isPresent();
    } else {
      Command tuned = client.with(runner.podmanOptions(info));
      Path roomy = Path.of(info.at("/store/imageCopyTmpDir").asText("/var/tmp"));
      api = standingService(info).orElseGet(() -> PodmanService.start(invocation, tuned, roomy));
      cli = tuned;
    }
    Engine.Facts facts =
        new Engine.Facts(
            EngineKind.PODMAN,
            info.at("/version/Version").asText(),
            info.at("/host/security/rootless").asBoolean(),
            new Platform(info.at("/host/os").asText(), info.at("/host/arch").asText(), ""),
            true);
    List<String> limits = onThisMachine ? runner.ulimitOptions(() -> help(client)) : List.of();
    return new Engine(invocation, facts, api, new EngineCli.PodmanCli(cli, limits));
  }

  private JsonNode info(Command client) {
    try {
      return Json.MAPPER.readTree(
          invocation.processes().run(client.with("info", "--format=json")).orFail("reach Podman"));
    } catch (JsonProcessingException e) {
      throw Failure.environment("cannot reach Podman: `podman info` printed no JSON");
    }
  }

  private String help(Command client) {
    return invocation.processes().run(client.with("build", "--help")).stdout();
  }

  /** The system's or the user's own service, provided that it serves the client's store. */
  private Optional<EngineApi> standingService(JsonNode info) {
    String address = info.at("/host/remoteSocket/path").asText();
    Path socket = EngineApi.socketOf(address).orElseGet(() -> Path.of(address));
    if (SETTINGS_VARIABLES.stream().anyMatch(name -> environment.get(name).isPresent())
        || !socket.isAbsolute()
        || !Files.exists(socket)) {
      return Optional.empty();
    }
    EngineApi api = EngineApi.at(invocation, socket);
    boolean sameStore =
        api.answers() && api.get("/info").path("DockerRootDir").equals(info.at("/store/graphRoot"));
    return sameStore ? Optional.of(api) : Optional.empty();
  }
}
