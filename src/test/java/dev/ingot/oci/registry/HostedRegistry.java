package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.Quirks.basicLogin;
import static dev.ingot.oci.registry.Quirks.error;
import static dev.ingot.oci.registry.Quirks.largerThan;
import static dev.ingot.oci.registry.Quirks.noMounts;
import static dev.ingot.oci.registry.Quirks.on;
import static dev.ingot.oci.registry.Quirks.onlyTypes;
import static dev.ingot.oci.registry.Quirks.redirectsBlobs;
import static dev.ingot.oci.registry.Quirks.referrersApi;
import static dev.ingot.oci.registry.Quirks.rewrites;
import static dev.ingot.oci.registry.Quirks.tokenLogin;
import static dev.ingot.oci.registry.Quirks.when;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.ingot.oci.registry.Quirks.Quirk;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A personality for {@link FaultyProxy}. Each names where its answers come from. "Measured" means
 * the tables in {@code docs/registries} of lajstrom/lajstrom.
 */
public enum HostedRegistry {
  /** The real registry, unchanged. */
  DISTRIBUTION,
  /** Its docs/supported-media-types.md and registry/datastore/manifest.go. */
  GITLAB,
  /** Measured; oras-project/rust-oci-client#35. */
  GHCR,
  /** Measured; docs.docker.com/docker-hub/usage. */
  DOCKER_HUB,
  /** Measured; openai/tart#273. */
  ECR,
  /** Measured. */
  GOOGLE,
  /** Its endpoints/v2, from version 3.12. */
  QUAY,
  /** Its src/server/middleware/v2auth/auth.go, at version 2.7.0. */
  HARBOR,
  /** Measured; sigstore/cosign#2973. */
  ARTIFACTORY,
  /** Measured, for the format "docker". */
  NEXUS;

  /** Starts a proxy with this personality. {@link #logIn} gives access to it. */
  public FaultyProxy inFrontOf(String registry) throws IOException {
    FaultyProxy proxy = new FaultyProxy(registry);
    List<Quirk> quirks = quirks();
    proxy.on(
        "",
        FaultyProxy.ALWAYS,
        exchange -> {
          for (Quirk quirk : quirks) {
            if (quirk.answers(exchange)) {
              return;
            }
          }
          exchange.pass();
        });
    return proxy;
  }

  /** The text of a login file for these proxies. */
  public static String logIn(FaultyProxy... proxies) {
    return Stream.of(proxies)
        .map(proxy -> "\"%s\": {\"auth\": \"%s\"}".formatted(proxy.address(), Quirks.LOGIN))
        .collect(joining(", ", "{\"auths\": {", "}}"));
  }

  private List<Quirk> quirks() {
    return switch (this) {
      case DISTRIBUTION -> List.of();
      case GITLAB -> List.of(tokenLogin("/jwt/auth"), onlyTypes(gitlabTypes()));
      case GHCR -> ghcr();
      case DOCKER_HUB ->
          List.of(tokenLogin("/token"), abuseLimit(), referrersApi(true), redirectsBlobs("/cdn"));
      case ECR ->
          List.of(
              basicLogin(),
              referrersApi(true),
              noMounts(),
              redirectsBlobs("/s3"),
              rewrites("POST", "\r\n", "\r\nOCI-Chunk-Min-Length: 10485760\r\n"),
              rewrites("PATCH", "202 Accepted", "201 Created"));
      case GOOGLE ->
          List.of(
              tokenLogin("/v2/token"),
              referrersApi(true),
              redirectsBlobs("/artifacts-downloads"),
              when(
                  "PATCH",
                  it -> !it.header("Content-Range").startsWith("0-"),
                  it -> it.answer(405, "")));
      case QUAY -> List.of(tokenLogin("/v2/auth"), referrersApi(false), redirectsBlobs("/cdn"));
      case HARBOR ->
          List.of(
              on("GET .*/referrers/", HostedRegistry::unrecognized), tokenLogin("/service/token"));
      case ARTIFACTORY ->
          List.of(
              tokenLogin("/v2/token"),
              referrersApi(true),
              noMounts(),
              on("GET .*/manifests/[^:]*$", HostedRegistry::forbidIfMissing));
      case NEXUS ->
          List.of(
              basicLogin(),
              noMounts(),
              on("GET .*/referrers/", it -> it.answer(404, "<html></html>")));
    };
  }

  /** Those of its list that an image or an attachment of Ingot's could have. */
  private static Set<String> gitlabTypes() {
    return Set.of(
        "application/json",
        "application/vnd.cyclonedx+json",
        "application/vnd.dev.sigstore.bundle.v0.3+json",
        "application/vnd.docker.container.image.v1+json",
        "application/vnd.oci.empty.v1+json",
        "application/vnd.oci.image.config.v1+json",
        "application/vnd.unknown.config.v1+json");
  }

  private static List<Quirk> ghcr() {
    String tooLarge =
        "the request body is too large and exceeds the maximum permissible limit of 4.00MiB";
    return List.of(
        tokenLogin("/token"),
        redirectsBlobs("/ghcr1"),
        on(
            "GET .*/referrers/",
            it -> it.answer(404, error("MANIFEST_UNKNOWN", "manifest unknown", "null"))),
        on("DELETE", it -> it.answer(405, "")),
        when(
            "PATCH",
            largerThan(4 << 20),
            it -> it.answer(416, error("REQUESTED_RANGE_NOT_SATISFIABLE", tooLarge, "null"))));
  }

  /** Far sooner than the real limit, so that every run meets it. */
  private static Quirk abuseLimit() {
    AtomicInteger requests = new AtomicInteger();
    return when(
        "",
        it -> requests.incrementAndGet() % 25 == 0,
        it -> it.answer(429, "429 Too Many Requests"));
  }

  private static void unrecognized(FaultyProxy.Exchange exchange) throws IOException {
    String message = "un-recognized request: " + exchange.line;
    exchange.answer(
        401, error("UNAUTHORIZED", message + ": " + message, "null"), "Www-Authenticate: ");
  }

  private static void forbidIfMissing(FaultyProxy.Exchange exchange) throws IOException {
    byte[] answer = exchange.ask();
    if (new String(answer, UTF_8).startsWith("HTTP/1.1 404")) {
      exchange.answer(
          403,
          error(
              "UNAUTHORIZED",
              "The client does not have permission for manifest",
              "{\"manifest\":\"app\"}"));
    } else {
      exchange.send(answer);
    }
  }
}
