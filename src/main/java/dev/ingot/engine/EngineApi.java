package dev.ingot.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Request;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import com.github.dockerjava.zerodep.ZerodepDockerHttpClient;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.KeyManagementException;
import java.security.NoSuchAlgorithmException;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * The Docker Engine API, over Docker Java's transport. Requests are made by hand because its typed
 * commands lack Podman's own endpoints, and each engine's replies differ in their details.
 */
final class EngineApi {
  private static final String UNIX = "unix://";
  private static final int NOT_FOUND = 404;
  private static final int MAX_ERROR_BYTES = 8 << 10;

  private final DockerHttpClient http;
  private final String address;
  private final Supplier<String> complaint;

  /** Reads the body of a successful response. */
  @FunctionalInterface
  interface BodyReader<T> {
    T read(InputStream body) throws IOException;
  }

  private EngineApi(
      Invocation invocation, Path socket, String address, Supplier<String> complaint) {
    this.http = invocation.cleanup().hold(() -> transport(socket), Sockets::close).value();
    this.address = address;
    this.complaint = complaint;
  }

  static EngineApi at(Invocation invocation, Path socket) {
    return new EngineApi(invocation, socket, UNIX + socket, () -> "");
  }

  /** Goes straight to a local socket, and through {@code client} to anything else. */
  static EngineApi reach(Invocation invocation, Optional<String> url, Command client) {
    Optional<Path> socket = url.flatMap(EngineApi::socketOf);
    if (socket.isPresent()) {
      return at(invocation, socket.get());
    }
    Relay relay = Relay.start(invocation, client);
    return new EngineApi(invocation, relay.socket(), url.orElse("its service"), relay::complaint);
  }

  /** Java takes a tenth of a second to set up TLS, which the transport insists on having. */
  static void warmUp() {
    Threads.ahead(EngineApi::trustingNobody);
  }

  static Optional<Path> socketOf(String url) {
    return url.startsWith(UNIX) && url.length() > UNIX.length()
        ? Optional.of(Path.of(url.substring(UNIX.length())).toAbsolutePath())
        : Optional.empty();
  }

  static Request.Builder request(Request.Method method, String path) {
    return Request.builder().method(method).path(path);
  }

  boolean answers() {
    try {
      return send("ping", request(Request.Method.GET, "/_ping"), InputStream::readAllBytes)
          .isPresent();
    } catch (Failure e) {
      return false;
    }
  }

  JsonNode get(String path) {
    String action = "reach the engine at " + address;
    return send(action, request(Request.Method.GET, path), Json.MAPPER::readTree)
        .orElseThrow(() -> Failure.environment("cannot " + action + ": it has no " + path));
  }

  /** Sends a request. Empty means "not found"; any other refusal reads "cannot ACTION: reason". */
  <T> Optional<T> send(String action, Request.Builder request, BodyReader<T> reader) {
    try (Response response = execute(request.build())) {
      if (response.getStatusCode() == NOT_FOUND) {
        return Optional.empty();
      }
      if (response.getStatusCode() / 100 != 2) {
        throw new IOException(refusal(response));
      }
      return Optional.of(reader.read(response.getBody()));
    } catch (IOException e) {
      throw Failure.io(action, e);
    }
  }

  private Response execute(Request request) throws IOException {
    try {
      return http.execute(request);
    } catch (RuntimeException e) { // The transport wraps every IOException.
      if (!(e.getCause() instanceof IOException cause)) {
        throw e;
      }
      String said = complaint.get();
      throw said.isEmpty() ? cause : new IOException(said, cause);
    }
  }

  private static String refusal(Response response) throws IOException {
    String body = new String(response.getBody().readNBytes(MAX_ERROR_BYTES), UTF_8).strip();
    try {
      return Json.MAPPER.readTree(body).path("message").asText("HTTP " + response.getStatusCode());
    } catch (JsonProcessingException e) {
      return body;
    }
  }

  private static DockerHttpClient transport(Path socket) {
    try {
      URI host = new URI("unix", "", socket.toString(), null);
      return new ZerodepDockerHttpClient.Builder()
          .dockerHost(host)
          .sslConfig(EngineApi::trustingNobody)
          .build();
    } catch (URISyntaxException e) {
      throw Failure.environment("cannot use the socket " + socket + ": " + e.getReason());
    }
  }

  /** A local socket has no TLS, yet by default the transport would read all of Java's roots. */
  private static SSLContext trustingNobody()
      throws NoSuchAlgorithmException, KeyManagementException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[0], new TrustManager[0], null);
    return context;
  }
}
