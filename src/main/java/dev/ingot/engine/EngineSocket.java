package dev.ingot.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.zerodep.ZerodepDockerHttpClient;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.input.CloseShieldInputStream;

/** HTTP over an engine's Unix socket. Errors carry the engine's own message, not its raw JSON. */
final class EngineSocket implements DockerHttpClient {
  private static final String UNIX = "unix://";
  private static final int NOT_FOUND = 404;
  private static final int MAX_ERROR_BYTES = 8 << 10;

  /** The kernel allows about 100 bytes, and the path must be valid in a URL without escaping. */
  private static final Pattern USABLE_PATH = Pattern.compile("[A-Za-z0-9_./-]{1,100}");

  private final DockerHttpClient http;
  private final Supplier<String> tunnelError;

  /** {@code tunnelError} explains a lost connection better than Java can, unless it is empty. */
  EngineSocket(Path socket, Supplier<String> tunnelError) {
    this.tunnelError = tunnelError;
    try {
      this.http =
          new ZerodepDockerHttpClient.Builder()
              .dockerHost(new URI("unix", "", socket.toString(), null))
              // Never used on a Unix socket. Without it, the client spends 0.1 s setting up TLS.
              .sslConfig(() -> new SSLContext(null, null, "none") {})
              .build();
    } catch (URISyntaxException e) {
      throw Failure.environment("cannot use the socket " + socket + ": " + e.getReason());
    }
  }

  /** The path in a {@code unix://} URL, or empty for any other URL. */
  static Optional<Path> pathOf(String url) {
    return url.startsWith(UNIX) && url.length() > UNIX.length()
        ? Optional.of(Path.of(url.substring(UNIX.length())).toAbsolutePath())
        : Optional.empty();
  }

  /** A path for a new socket that only this user can access. It is removed when the run ends. */
  static Path newPath(Invocation invocation) {
    Path socket = invocation.scratchDirectory().value().resolve("api.sock");
    return USABLE_PATH.matcher(socket.toString()).matches()
        ? socket
        : invocation.scratchDirectoryIn(Path.of("/tmp")).value().resolve(socket.getFileName());
  }

  @Override
  public Response execute(Request request) {
    Response response = send(request);
    if (response.getStatusCode() / 100 == 2) {
      return new AbortOnClose(response);
    }
    try (response) {
      if (response.getStatusCode() == NOT_FOUND) {
        throw new NotFoundException(request.path());
      }
      throw new IOException(errorMessage(response));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    http.close();
  }

  private Response send(Request request) {
    try {
      return http.execute(request);
    } catch (RuntimeException e) { // The client wraps every IOException.
      String reason = tunnelError.get();
      throw e.getCause() instanceof IOException && !reason.isEmpty()
          ? new UncheckedIOException(new IOException(reason, e))
          : e;
    }
  }

  private static String errorMessage(Response response) throws IOException {
    String body = new String(response.getBody().readNBytes(MAX_ERROR_BYTES), UTF_8).strip();
    try {
      return Json.MAPPER.readTree(body).path("message").asText("HTTP " + response.getStatusCode());
    } catch (JsonProcessingException e) {
      return body;
    }
  }

  /** Docker Java closes the body first, which would download the rest of an abandoned image. */
  private record AbortOnClose(Response response) implements Response {
    @Override
    public int getStatusCode() {
      return response.getStatusCode();
    }

    @Override
    public Map<String, List<String>> getHeaders() {
      return response.getHeaders();
    }

    @Override
    public InputStream getBody() {
      return CloseShieldInputStream.wrap(response.getBody());
    }

    @Override
    public void close() {
      response.close();
    }
  }
}
