package dev.ingot.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;

/** An HTTP response. Closing it discards the unread part of the body. */
public final class Response implements AutoCloseable {
  private static final int MAX_ERROR_BYTES = 64 << 10;
  private static final int MAX_EXCERPT_CHARS = 600;
  private static final Set<Integer> TRANSIENT = Set.of(408, 429);
  private static final Set<Integer> UNSUPPORTED = Set.of(501, 505);
  private static final Pattern RATE_LIMIT =
      Pattern.compile("rate.?limit|too.?many.?requests", Pattern.CASE_INSENSITIVE);

  private final Request request;
  private final ClassicHttpResponse reply;
  private final int status;
  private final InputStream body;
  private final Runnable abort;
  private final String errorText;

  Response(Request request, ClassicHttpResponse reply, Runnable abort) throws IOException {
    HttpEntity entity = reply.getEntity();
    this.request = request;
    this.reply = reply;
    this.status = reply.getCode();
    this.body = entity == null ? InputStream.nullInputStream() : entity.getContent();
    this.abort = abort;
    this.errorText = status < 300 ? "" : parseErrors(body.readNBytes(MAX_ERROR_BYTES));
  }

  /** The request that was answered, after any redirects. */
  public Request request() {
    return request;
  }

  public int status() {
    return status;
  }

  public boolean succeeded() {
    return status / 100 == 2;
  }

  /** ECR may report an expired login with the status 400. */
  public boolean isRefusal() {
    return status == 401 || status == 403 || (status == 400 && errorText.startsWith("DENIED:"));
  }

  /** Whether the same request may succeed later. GHCR sends some rate limits as 403. */
  boolean isRetryable() {
    return TRANSIENT.contains(status)
        || (status >= 500 && !UNSUPPORTED.contains(status))
        || (status == 403 && (retryAfter().isPresent() || RATE_LIMIT.matcher(errorText).find()));
  }

  public List<String> headers(String name) {
    return Stream.of(reply.getHeaders(name)).map(Header::getValue).toList();
  }

  public Optional<String> header(String name) {
    return headers(name).stream().findFirst();
  }

  public InputStream body() {
    return body;
  }

  public URI location() {
    return resolve(header("Location").orElseThrow(this::noLocation));
  }

  /** Resolves an address from a header, which may be relative. */
  public URI resolve(String address) {
    try {
      // Java follows RFC 2396, where a query alone drops the last path segment.
      String path = address.startsWith("?") ? request.address().getRawPath() : "";
      return request.address().resolve(new URI(path + address));
    } catch (URISyntaxException e) {
      throw noLocation();
    }
  }

  /** The header contains seconds or a date. */
  Optional<Duration> retryAfter() {
    String value = header("Retry-After").orElse("");
    return value.matches("\\d{1,9}")
        ? Optional.of(Duration.ofSeconds(Long.parseLong(value)))
        : Optional.ofNullable(DateUtils.parseStandardDate(value))
            .map(date -> Duration.between(Instant.now(), date));
  }

  /** Returns "HOST answered STATUS (the server's message)". */
  public String describe() {
    return Origin.of(request.address()) + " answered " + statusAndError();
  }

  /** Returns "STATUS (the server's message)". */
  String statusAndError() {
    String message = excerpt(errorText);
    return status + (message.isEmpty() ? "" : " (" + message + ")");
  }

  public boolean errorContains(String code) {
    return errorText.contains(code);
  }

  /** Fails with "cannot ACTION" unless the status is 2xx. */
  public void requireSuccess(String action) {
    if (!succeeded()) {
      throw unexpected(action);
    }
  }

  public Failure unexpected(String action) {
    return Failure.environment("cannot " + action + ": " + describe());
  }

  @Override
  public void close() {
    abort.run();
  }

  /** Text from a server, as one short line with no terminal escapes. */
  static String excerpt(String text) {
    return Text.shorten(Text.oneLine(text), MAX_EXCERPT_CHARS);
  }

  private Failure noLocation() {
    return Failure.environment(describe() + " with no usable Location");
  }

  private static String parseErrors(byte[] body) {
    List<String> errors = new ArrayList<>();
    try {
      for (JsonNode error : Json.MAPPER.readTree(body).path("errors")) {
        errors.add(
            error.path("code").asText("")
                + ": "
                + error.path("message").asText("")
                + detail(error.path("detail")));
      }
    } catch (IOException e) {
      // Proxies and storage answer in HTML, XML or plain text.
    }
    return errors.isEmpty()
        ? new String(body, UTF_8).replaceAll("<[^<>]*>", " ")
        : String.join("; ", errors);
  }

  /** The message is often the same for every cause. The detail may be any JSON. */
  private static String detail(JsonNode detail) {
    String text =
        detail.isContainerNode() && !detail.isEmpty() ? detail.toString() : detail.asText("");
    return text.isEmpty() ? "" : ": " + text;
  }
}
