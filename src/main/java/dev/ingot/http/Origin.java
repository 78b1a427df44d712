package dev.ingot.http;

import dev.ingot.system.Failure;
import java.net.URI;
import java.util.Locale;
import java.util.regex.Pattern;

/** A scheme, host and port. Messages show it instead of a URL, which may contain a signature. */
public record Origin(boolean secure, String host, int port) {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  public static Origin of(URI address) {
    boolean secure = "https".equalsIgnoreCase(address.getScheme());
    if (address.getHost() == null
        || address.getRawUserInfo() != null
        || address.getPort() > 65535
        || !(secure || "http".equalsIgnoreCase(address.getScheme()))) {
      throw Failure.environment(
          "cannot use an address that does not start with http://HOST/ or https://HOST/");
    }
    int port = address.getPort() < 0 ? defaultPort(secure) : address.getPort();
    return new Origin(secure, address.getHost().toLowerCase(Locale.ROOT), port);
  }

  boolean isLoopback() {
    return LOOPBACK.matcher(host).matches();
  }

  /** The form used in image references and for directory names in {@code certs.d}. */
  @Override
  public String toString() {
    return port == defaultPort(secure) ? host : host + ":" + port;
  }

  private static int defaultPort(boolean secure) {
    return secure ? 443 : 80;
  }
}
