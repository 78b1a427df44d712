package dev.ingot.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code HTTP_PROXY}, {@code HTTPS_PROXY} and {@code NO_PROXY}, as Docker and Podman read them. */
public final class Proxies {
  private static final String HTTP = "HTTP_PROXY";
  private static final String HTTPS = "HTTPS_PROXY";
  private static final String NO_PROXY_LIST = "NO_PROXY";

  // Not java.net.URI, as people leave out the scheme and do not escape their passwords.
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:(?<scheme>\\w+)://)?(?:(?<user>[^:]*)(?::(?<password>.*))?@)?"
              + "(?<host>\\[[\\p{XDigit}:]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?/?");

  private final Map<String, String> variables;

  /** A proxy server. The user is empty if it needs no login. */
  record Proxy(Origin origin, String user, String password) {
    @Override
    public String toString() {
      return origin.toString();
    }
  }

  private Proxies(Map<String, String> variables) {
    this.variables = Map.copyOf(variables);
  }

  /** If a variable is set in both upper and lower case, upper case wins. */
  public static Proxies from(Environment environment) {
    Map<String, String> variables = new TreeMap<>();
    for (String name : List.of(HTTP, HTTPS, NO_PROXY_LIST)) {
      String lower = name.toLowerCase(Locale.ROOT);
      environment
          .get(name)
          .or(() -> environment.get(lower))
          .map(String::strip)
          .ifPresent(value -> variables.putAll(Map.of(name, value, lower, value)));
    }
    return new Proxies(variables);
  }

  /**
   * The variables that are set, in upper and lower case, sorted. They may contain passwords, so
   * never pass them as arguments.
   */
  public Map<String, String> variables() {
    return new TreeMap<>(variables);
  }

  /** Each password in three forms: as typed, URL-decoded, and encoded for a header. */
  public List<String> secrets() {
    return Stream.of(HTTP, HTTPS)
        .flatMap(name -> Stream.ofNullable(variables.get(name)))
        .flatMap(Proxies::secretsIn)
        .toList();
  }

  /** The proxy through which to reach {@code address}. Loopback never has one. */
  Optional<Proxy> forAddress(URI address) {
    Origin origin = Origin.of(address);
    if (origin.isLoopback() || NoProxy.covers(variables.getOrDefault(NO_PROXY_LIST, ""), origin)) {
      return Optional.empty();
    }
    String name = origin.secure() ? HTTPS : HTTP;
    return Optional.ofNullable(variables.get(name)).map(value -> parse(name, value));
  }

  private static Proxy parse(String name, String value) {
    Matcher parts = ADDRESS.matcher(value);
    if (parts.matches()) {
      String scheme = group(parts, "scheme").orElse("http").toLowerCase(Locale.ROOT);
      boolean secure = scheme.equals("https");
      int port = group(parts, "port").map(Integer::parseInt).orElse(secure ? 443 : 80);
      if ((secure || scheme.equals("http")) && port <= 65535) {
        return new Proxy(
            new Origin(secure, parts.group("host"), port),
            decode(group(parts, "user").orElse("")),
            decode(group(parts, "password").orElse("")));
      }
    }
    throw Failure.environment(
        "cannot use %s: expected http://[USER:PASSWORD@]HOST[:PORT]".formatted(name));
  }

  private static Stream<String> secretsIn(String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.lookingAt() || group(parts, "password").orElse("").isEmpty()) {
      return Stream.empty();
    }
    String password = parts.group("password");
    String login = decode(parts.group("user")) + ":" + decode(password);
    return Stream.of(
        password, decode(password), Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
  }

  private static Optional<String> group(Matcher parts, String name) {
    return Optional.ofNullable(parts.group(name));
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      return text; // It has a stray percent sign, so it was never escaped.
    }
  }
}
