package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.http.Http;
import dev.ingot.http.Origin;
import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.Documents;
import dev.ingot.oci.RegistryReference;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers the Basic or Bearer challenges of one repository. Nothing is sent until one comes. */
final class Authenticator {
  private static final int DEFAULT_TOKEN_SECONDS = 60;

  private final RegistryReference repository;
  private final Http http;
  private final Keychain keychain;
  private final Map<Access, Token> tokens = new HashMap<>();
  private final Map<Access, Set<String>> scopes = new HashMap<>();
  private Optional<Credential> credential = Optional.empty();
  private @Nullable Challenge challenge;

  /** The rights that a request needs, as a token's scopes. */
  record Access(boolean writes, List<String> scopes) {}

  private record Token(String header, Instant renewAt) {}

  Authenticator(RegistryReference repository, Http http, Keychain keychain) {
    this.repository = repository;
    this.http = http;
    this.keychain = keychain;
  }

  /** The {@code Authorization} header for a request to {@code registry}, if one is called for. */
  synchronized Optional<String> header(URI registry, Access access, String action)
      throws IOException {
    Challenge current = challenge;
    if (current == null) {
      return Optional.empty();
    }
    if (!current.isBearer()) {
      return credential.map(Credential::basicHeader);
    }
    Token token = tokens.get(access);
    if (token == null || Instant.now().isAfter(token.renewAt())) {
      token = fetchToken(registry, current, access, action);
      tokens.put(access, token);
    }
    return Optional.of(token.header());
  }

  /** Takes note of a 401 to a request that carried {@code sent}. True if another try may pass. */
  synchronized boolean challenged(Response response, Access access, Optional<String> sent) {
    Optional<Challenge> asked = Challenge.choose(response.headers("WWW-Authenticate"));
    if (asked.isPresent()) {
      if (challenge == null) {
        credential = keychain.find(repository);
      }
      challenge = asked.get();
    }
    if (challenge == null) {
      return false;
    }
    if (!challenge.isBearer()) {
      return sent.isEmpty() && credential.isPresent();
    }
    Token token = tokens.get(access);
    if (token != null && sent.equals(Optional.of(token.header()))) {
      tokens.remove(access);
      // Only now, as a challenge names what one request needs, and our own scopes a whole push.
      scopesFor(access).addAll(challenge.scopes());
    }
    return true;
  }

  /** Registries refuse a stranger rather than admit that a repository does not exist. */
  synchronized Failure refusal(Response response, Access access, String action) {
    String refused = "cannot " + action + ": " + response.describe();
    if (credential.isPresent()) {
      return Failure.environment(
          "%s to %s. Log in again, or check the name and your rights"
              .formatted(refused, credential.get()));
    }
    String advice =
        challenge == null
            ? "It asked for no login"
            : "No credentials for %s were found in %s. Run `podman login` or `docker login`"
                .formatted(
                    repository.registry(),
                    keychain.files().stream().map(Path::toString).collect(joining(", ")));
    return access.writes()
        ? Failure.environment(refused + ". " + advice)
        : new Unavailable(refused + ", so it is private or does not exist. " + advice);
  }

  private Token fetchToken(URI registry, Challenge bearer, Access access, String action)
      throws IOException {
    URI realm = http.checked(registry, realmOf(bearer));
    try (Response response = http.send(tokenRequest(realm, bearer.parameter("service"), access))) {
      if (response.isRefusal() || response.status() == 400 || response.status() == 404) {
        throw refusal(response, access, action);
      }
      if (!response.succeeded()) {
        throw response.unexpected(action);
      }
      String what = "the token from " + Origin.of(realm);
      return Documents.parse(Documents.read(response.body(), what), what, Authenticator::tokenIn);
    }
  }

  private Request tokenRequest(URI realm, String service, Access access) {
    List<String> fields = new ArrayList<>();
    if (!service.isEmpty()) {
      fields.add(field("service", service));
    }
    if (credential.filter(Credential::isIdentityToken).isPresent()) {
      fields.add(field("scope", String.join(" ", scopesFor(access))));
      fields.add("grant_type=refresh_token&client_id=ingot");
      fields.add(field("refresh_token", credential.orElseThrow().secret()));
      return Request.of("POST", realm)
          .withBody("application/x-www-form-urlencoded", String.join("&", fields).getBytes(UTF_8));
    }
    scopesFor(access).forEach(scope -> fields.add(field("scope", scope)));
    Request request = Request.of("GET", Request.withQuery(realm, String.join("&", fields)));
    return credential
        .map(login -> request.withHeader(Request.AUTHORIZATION, login.basicHeader()))
        .orElse(request);
  }

  private Set<String> scopesFor(Access access) {
    return scopes.computeIfAbsent(access, it -> new LinkedHashSet<>(it.scopes()));
  }

  private URI realmOf(Challenge bearer) {
    try {
      return new URI(bearer.parameter("realm"));
    } catch (URISyntaxException e) {
      throw Failure.environment(repository.registry() + " names no usable token service");
    }
  }

  private static Token tokenIn(JsonNode json) {
    String token = Documents.text(json, "token");
    String value = token.isEmpty() ? Documents.text(json, "access_token") : token;
    if (!value.matches("\\p{Graph}+")) {
      throw Failure.environment("the answer holds none");
    }
    // Early, so that a large upload is not sent only to meet a token that has just run out.
    long seconds = json.path("expires_in").asInt(DEFAULT_TOKEN_SECONDS);
    return new Token("Bearer " + value, Instant.now().plusSeconds(seconds * 3 / 4));
  }

  private static String field(String name, String value) {
    return name + "=" + URLEncoder.encode(value, UTF_8);
  }
}
