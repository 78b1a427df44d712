package dev.ingot.http;

import com.google.common.collect.Sets;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Command-line options for Ingot's own connections.
 *
 * @param extraRoots CA certificates to trust in addition to the machine's
 * @param insecureRegistries may use plain HTTP: {@code HOST:PORT}, or {@code HOST} for any port
 */
public record ConnectionOptions(List<X509Certificate> extraRoots, Set<String> insecureRegistries) {
  public static final ConnectionOptions DEFAULT = new ConnectionOptions(List.of(), Set.of());

  public ConnectionOptions {
    extraRoots = List.copyOf(extraRoots);
    insecureRegistries =
        insecureRegistries.stream()
            .map(host -> host.toLowerCase(Locale.ROOT).replaceAll("^https?://|/.*", ""))
            .collect(Collectors.toUnmodifiableSet());
  }

  public ConnectionOptions alsoAllowingPlainHttp(String registry) {
    return new ConnectionOptions(extraRoots, Sets.union(insecureRegistries, Set.of(registry)));
  }

  boolean allowsPlainHttp(URI address) {
    Origin origin = Origin.of(address);
    return origin.isLoopback()
        || insecureRegistries.contains(origin.host())
        || insecureRegistries.contains(origin.host() + ":" + origin.port());
  }
}
