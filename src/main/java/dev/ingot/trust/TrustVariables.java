package dev.ingot.trust;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The variables that point tools to a CA bundle. Many ignore the system bundle otherwise. */
public final class TrustVariables {
  /** Their value in an image: Debian's bundle, which on Red Hat is a link to the bundle there. */
  public static final String BUNDLE = "/etc/ssl/certs/ca-certificates.crt";

  public static final List<String> NAMES =
      List.of(
          "SSL_CERT_FILE", // OpenSSL, Python, httpx, uv, Go
          "REQUESTS_CA_BUNDLE",
          "CURL_CA_BUNDLE",
          "PIP_CERT",
          "GIT_SSL_CAINFO",
          "NODE_EXTRA_CA_CERTS");

  private TrustVariables() {}

  /** All the variables set to {@link #BUNDLE}, plus {@code others}, which take precedence. */
  public static Map<String, String> withOverrides(Map<String, String> others) {
    Map<String, String> all = new LinkedHashMap<>();
    NAMES.forEach(name -> all.put(name, BUNDLE));
    all.putAll(others);
    return all;
  }
}
