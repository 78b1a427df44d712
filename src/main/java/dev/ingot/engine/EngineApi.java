package dev.ingot.engine;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectImageResponse;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.api.model.DockerObject;
import com.github.dockerjava.api.model.Info;
import com.github.dockerjava.api.model.Version;
import com.github.dockerjava.core.DefaultDockerClientConfig;
import com.github.dockerjava.core.DockerClientConfigDelegate;
import com.github.dockerjava.core.DockerClientImpl;
import com.github.dockerjava.transport.DockerHttpClient.Request;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** Runs Docker Java's commands on one engine, and turns their exceptions into failures. */
final class EngineApi {
  private static final ObjectMapper MAPPER =
      Json.MAPPER
          .copy()
          .addMixIn(DockerObject.class, UsedFields.class)
          .addMixIn(InspectImageResponse.class, ImageDetails.class);

  private final EngineSocket socket;
  private final DockerClient client;
  private final String address;

  /**
   * The only response fields that are parsed; all others are null. Docker Java rejects valid values
   * in some of the others, such as a range of exposed ports.
   */
  @JsonIncludeProperties({
    "Version",
    "Os",
    "Arch",
    "Components",
    "Name", // version
    "DockerRootDir",
    "SecurityOptions",
    "DriverStatus", // info
    "Id",
    "Architecture",
    "Variant",
    "Created",
    "RepoDigests",
    "RootFS",
    "Layers",
    "Config", // inspect
    "Labels",
    "User",
    "Entrypoint",
    "Cmd", // inspect, in Config
    "RepoTags", // list
    "error",
    "errorDetail",
    "message" // load
  })
  private interface UsedFields {}

  /** What inspecting an image returns. Docker Java's own class lacks the CPU variant. */
  @JsonDeserialize(as = ImageDetails.class)
  static final class ImageDetails extends InspectImageResponse {
    @JsonProperty("Variant")
    @Nullable String variant;
  }

  /** Leaves the API version unset, so that both old and new engines accept the requests. */
  private static final class Config extends DockerClientConfigDelegate {
    Config() {
      // Unlike createDefaultConfigBuilder, this reads none of the user's variables or files.
      super(new DefaultDockerClientConfig.Builder().withDockerHost("unix:///unused").build());
    }

    @Override
    public ObjectMapper getObjectMapper() {
      return MAPPER;
    }
  }

  private EngineApi(Invocation invocation, Path path, String address, Supplier<String> error) {
    this.socket =
        invocation
            .cleanup()
            .acquire(() -> new EngineSocket(path, error), IOUtils::closeQuietly)
            .value();
    this.client = DockerClientImpl.getInstance(new Config(), socket);
    this.address = address;
  }

  static EngineApi at(Invocation invocation, Path socket) {
    return new EngineApi(invocation, socket, "unix://" + socket, () -> "");
  }

  /** Connects directly to a local socket, and through {@code client} to anything else. */
  static EngineApi connect(Invocation invocation, Optional<String> url, Command client) {
    Optional<Path> socket = url.flatMap(EngineSocket::pathOf);
    if (socket.isPresent()) {
      return at(invocation, socket.get());
    }
    ClientTunnel tunnel = new ClientTunnel(invocation, client);
    return new EngineApi(invocation, tunnel.socket(), url.orElse("its service"), tunnel::lastError);
  }

  /** Starts Jackson's slow reflection on these response classes before they are needed. */
  static void preload(Class<?>... responses) {
    Threads.inBackground(() -> List.of(responses).forEach(MAPPER::readerFor));
  }

  boolean responds() {
    try {
      return run("ping", docker -> docker.pingCmd().exec());
    } catch (Failure e) {
      return false;
    }
  }

  Version version() {
    return require("/version", docker -> docker.versionCmd().exec());
  }

  Info info() {
    return require("/info", docker -> docker.infoCmd().exec());
  }

  /** Empty means "not found". Any other error fails with "cannot ACTION: reason". */
  <T> Optional<T> call(String action, IOFunction<DockerClient, T> command) {
    try {
      return Optional.of(command.apply(client));
    } catch (NotFoundException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failure.io(action, e);
    } catch (RuntimeException e) { // Docker Java wraps every IOException.
      throw e.getCause() instanceof IOException cause && !(e instanceof Failure)
          ? Failure.io(action, cause)
          : e;
    }
  }

  /** Like {@link #call}, for a command without a result. False means "not found". */
  boolean run(String action, Consumer<DockerClient> command) {
    return call(
            action,
            docker -> {
              command.accept(docker);
              return true;
            })
        .isPresent();
  }

  /** Like {@link #call}, for a command that returns a stream. */
  <T> Optional<T> read(
      String action,
      Function<DockerClient, InputStream> command,
      IOFunction<InputStream, T> reader) {
    return call(
        action,
        docker -> {
          try (InputStream body = command.apply(docker)) {
            return reader.apply(body);
          }
        });
  }

  /** Like {@link #read}, for an endpoint that Docker Java has no command for. */
  <T> Optional<T> get(String action, String path, IOFunction<InputStream, T> reader) {
    Request request = Request.builder().method(Request.Method.GET).path(path).build();
    return call(
        action,
        unused -> {
          try (Response response = socket.execute(request)) {
            return reader.apply(response.getBody());
          }
        });
  }

  private <T> T require(String endpoint, IOFunction<DockerClient, T> command) {
    String action = "reach the engine at " + address;
    return call(action, command)
        .orElseThrow(() -> Failure.environment("cannot " + action + ": it has no " + endpoint));
  }
}
