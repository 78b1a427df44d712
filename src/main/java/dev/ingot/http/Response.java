package dev.ingot.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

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
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A server's answer. Closing it gives up whatever of its body was not read. */
public final class Response implements AutoCloseable {
  private static final int MAX_COMPLAINT_BYTES = 64 << 10;
  private static final int MAX_EXCERPT_CHARS = 300;
  private static final Set<Integer> PASSING = Set.of(408, 429);
  private static final Set<Integer> UNSUPPORTED = Set.of(501, 505);
  private static final Pattern RATE_LIMIT =
      Pattern.compile("rate.?limit|too.?many.?requests", Pattern.CASE_INSENSITIVE);

  private final Request request;
  private final int status;
  private final Map<String, List<String>> headers;
  private final InputStream body;
  private final Runnable abort;
  private final String complaint;

  /** The names in {@code headers} are in lower case. */
  Response(
      Request request,
      int status,
      Map<String, List<String>> headers,
      InputStream body,
      Runnable abort)
      throws IOException {
    this.request = request;
    this.status = status;
    this.headers = headers;
    this.body = body;
    this.abort = abort;
    this.complaint = status < 300 ? "" : complaintIn(body.readNBytes(MAX_COMPLAINT_BYTES));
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

  public boolean isRefusal() {
    return status == 401 || status == 403;
  }

  /** Whether the same request may well succeed later. GHCR sends some rate limits as 403. */
  boolean isPassingTrouble() {
    return PASSING.contains(status)
        || (status >= 500 && !UNSUPPORTED.contains(status))
        || (status == 403 && (retryAfter().isPresent() || RATE_LIMIT.matcher(complaint).find()));
  }

  public List<String> headers(String name) {
    return headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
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

  /** An address in a header, which may be relative. */
  public URI resolve(String written) {
    try {
      // Java follows RFC 2396, by which a bare query drops the end of the path.
      String path = written.startsWith("?") ? request.address().getRawPath() : "";
      return request.address().resolve(new URI(path + written));
    } catch (URISyntaxException e) {
      throw noLocation();
    }
  }

  /** The header holds seconds or a date. */
  Optional<Duration> retryAfter() {
    try {
      return header("Retry-After")
          .map(
              value ->
                  value.matches("\\d{1,9}")
                      ? Duration.ofSeconds(Long.parseLong(value))
                      : Duration.between(
                          Instant.now(), RFC_1123_DATE_TIME.parse(value, Instant::from)));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** Reads "HOST answered STATUS (its own words)". */
  public String describe() {
    return Origin.of(request.address()) + " answered " + verdict();
  }

  /** Reads "STATUS (its own words)". */
  String verdict() {
    String words = excerpt(complaint);
    return status + (words.isEmpty() ? "" : " (" + words + ")");
  }

  public boolean complainsOf(String code) {
    return complaint.contains(code);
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

  private static String complaintIn(byte[] body) {
    List<String> errors = new ArrayList<>();
    try {
      for (JsonNode error : Json.MAPPER.readTree(body).path("errors")) {
        errors.add(error.path("code").asText("") + ": " + error.path("message").asText(""));
      }
    } catch (IOException e) {
      // Proxies and storage answer in HTML, XML or plain text.
    }
    return errors.isEmpty()
        ? new String(body, UTF_8).replaceAll("<[^<>]*>", " ")
        : String.join("; ", errors);
  }
}
