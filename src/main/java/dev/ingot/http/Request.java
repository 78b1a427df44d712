package dev.ingot.http;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * An HTTP request that can be sent more than once.
 *
 * @param followsSeeOther whether a 303 is followed
 * @param fetchedBytes how much the server may have to fetch or move before it answers
 */
public record Request(
    String method,
    URI address,
    Map<String, String> headers,
    Optional<Body> body,
    boolean followsSeeOther,
    long fetchedBytes) {
  public static final String AUTHORIZATION = "Authorization";

  public record Body(String mediaType, long size, Supplier<InputStream> content) {}

  public static Request of(String method, URI address) {
    return new Request(method, address, Map.of(), Optional.empty(), true, 0);
  }

  /** Appends to the query of {@code address}. */
  public static URI withQuery(URI address, String query) {
    return query.isEmpty()
        ? address
        : URI.create(address + (address.getRawQuery() == null ? "?" : "&") + query);
  }

  public Request withHeader(String name, String value) {
    Map<String, String> all = new HashMap<>(headers);
    all.put(name, value);
    return new Request(method, address, all, body, followsSeeOther, fetchedBytes);
  }

  public Request withoutFollowingSeeOther() {
    return new Request(method, address, headers, body, false, fetchedBytes);
  }

  public Request waitingForFetchOf(long bytes) {
    return new Request(method, address, headers, body, followsSeeOther, bytes);
  }

  public Request withBody(Body newBody) {
    return new Request(
        method, address, headers, Optional.of(newBody), followsSeeOther, fetchedBytes);
  }

  public Request withBody(String mediaType, byte[] content) {
    return withBody(new Body(mediaType, content.length, () -> new ByteArrayInputStream(content)));
  }

  /** Credentials never follow a redirect to another server, in a header or in a form. */
  Request redirectedTo(URI target) {
    Map<String, String> kept = new HashMap<>(headers);
    if (!Origin.of(target).equals(Origin.of(address))) {
      kept.remove(AUTHORIZATION);
      if (method.equals("POST")) {
        return new Request(method, target, kept, Optional.empty(), followsSeeOther, fetchedBytes);
      }
    }
    return new Request(method, target, kept, body, followsSeeOther, fetchedBytes);
  }

  @Override
  public String toString() {
    return method + " " + Origin.of(address) + address.getRawPath(); // The query may be secret.
  }
}
