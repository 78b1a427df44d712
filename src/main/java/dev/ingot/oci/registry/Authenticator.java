package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.ingot.http.Http;
import dev.ingot.http.Origin;
import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.oci.Documents;
import dev.ingot.oci.RegistryReference;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hc.client5.http.auth.AuthChallenge;
import org.apache.hc.client5.http.auth.ChallengeType;
import org.apache.hc.client5.http.impl.auth.AuthChallengeParser;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.http.message.ParserCursor;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to one repository with one source of logins, and answers Basic and Bearer
 * challenges. No login is looked up or sent until the registry asks for one.
 */
final class Authenticator {
  /** The first challenge, an expired token, and a token that expired during the request. */
  private static final int MAX_CHALLENGES = 3;

  private static final int DEFAULT_TOKEN_SECONDS = 60;

  private final RegistryReference repository;
  private final Http http;
  private final Supplier<Optional<Credential>> lookUp;
  private final Map<Access, Token> tokens = new HashMap<>();
  private final Map<Access, Set<String>> scopes = new HashMap<>();
  private Supplier<Optional<Credential>> logins;
  private Optional<Credential> credential = Optional.empty();
  private @Nullable Challenge challenge;

  /** The rights that a request needs, as a token's scopes. */
  record Access(boolean writes, List<String> scopes) {}

  private record Token(String header, Instant renewAt) {}

  /** The registry or its token service refused the request. */
  static final class Refused extends Exception {
    private static final long serialVersionUID = 1;

    private final int status;
    private final boolean challenges;
    private final boolean byTokenService;

    Refused(Response response, boolean byTokenService) {
      super(response.describe());
      this.byTokenService = byTokenService;
      this.status = response.status();
      this.challenges = Challenge.choose(response.headers("WWW-Authenticate")).isPresent();
    }

    boolean isForbidden() {
      return status == 403 && !byTokenService;
    }

    /** A 401 that does not say how to log in, so that no login can be what it lacks. */
    boolean lacksChallenge() {
      return status == 401 && !challenges && !byTokenService;
    }
  }

  /** {@code lookUp} is called when a login is first needed, and again after each refusal. */
  Authenticator(RegistryReference repository, Http http, Supplier<Optional<Credential>> lookUp) {
    this.repository = repository;
    this.http = http;
    this.lookUp = lookUp;
    this.logins = Suppliers.memoize(lookUp::get);
  }

  /** {@code onResponse} runs whenever the server responds, even with a refusal. */
  Response send(URI registry, Request request, Access access, String action, Runnable onResponse)
      throws IOException, Refused {
    Optional<Credential> before = credential();
    try {
      return sendWithLogin(registry, request, access, action, onResponse);
    } catch (Refused refused) {
      if (!replace(before.or(this::credential))) {
        throw refused;
      }
      return sendWithLogin(registry, request, access, action, onResponse);
    }
  }

  /** A helper's secret may last only minutes. True if there now is another login to try. */
  private synchronized boolean replace(Optional<Credential> refused) {
    if (refused.isEmpty() || !refused.equals(credential)) {
      return refused.isPresent(); // Another request has replaced it already.
    }
    Optional<Credential> fresh = lookUp.get();
    if (fresh.isEmpty() || fresh.equals(refused)) {
      return false;
    }
    logins = () -> fresh;
    credential = fresh;
    tokens.clear();
    return true;
  }

  private Response sendWithLogin(
      URI registry, Request request, Access access, String action, Runnable onResponse)
      throws IOException, Refused {
    Predicate<Request> isForRegistry = it -> Origin.of(it.address()).equals(Origin.of(registry));
    for (int challenges = 0; ; challenges++) {
      Optional<String> header =
          isForRegistry.test(request) ? header(registry, access, action) : Optional.empty();
      Response response =
          http.send(
              header.map(it -> request.withHeader(Request.AUTHORIZATION, it)).orElse(request));
      onResponse.run();
      // A response to HEAD has no body to tell a rate limit from a refusal. The next request will.
      if (!response.isRefusal() || (response.status() == 403 && request.method().equals("HEAD"))) {
        return response;
      }
      response.close();
      // A storage server that we were redirected to must not direct where our credentials go.
      if (!isForRegistry.test(response.request())) {
        throw response.unexpected(action);
      }
      Refused refused = new Refused(response, /* byTokenService= */ false);
      // Callers draw conclusions from a 401 with no challenge, so a single one is not enough.
      boolean mayPass = refused.lacksChallenge() && challenges == 0;
      if (response.status() != 401
          || challenges == MAX_CHALLENGES
          || !(accept(response, access, header) || mayPass)) {
        throw refused;
      }
    }
  }

  /** Whether its source has a login for this repository. */
  synchronized boolean hasLogin() {
    return logins.get().isPresent();
  }

  /** Whether the registry has asked for a login with a 401. */
  synchronized boolean wasChallenged() {
    return challenge != null;
  }

  /** The login that was used last, if any. */
  synchronized Optional<Credential> credential() {
    return credential;
  }

  /** The {@code Authorization} header for a request to {@code registry}, if it needs one. */
  private synchronized Optional<String> header(URI registry, Access access, String action)
      throws IOException, Refused {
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

  /** Records a 401 to a request that carried {@code sent}. True if another attempt may succeed. */
  private synchronized boolean accept(Response response, Access access, Optional<String> sent) {
    challenge = Challenge.choose(response.headers("WWW-Authenticate")).orElse(challenge);
    if (challenge == null) {
      return false;
    }
    credential = logins.get();
    if (!challenge.isBearer()) {
      return credential.isPresent() && !sent.equals(credential.map(Credential::basicHeader));
    }
    Token token = tokens.get(access);
    if (token != null && sent.equals(Optional.of(token.header()))) {
      tokens.remove(access);
      // Added only after a refusal: a challenge's scopes cover one request, and ours a whole push.
      scopesFor(access).addAll(challenge.scopes());
    }
    return true;
  }

  private Token fetchToken(URI registry, Challenge bearer, Access access, String action)
      throws IOException, Refused {
    URI realm = http.checked(registry, realmOf(bearer));
    credential = logins.get().filter(login -> !login.requiresTls() || Origin.of(realm).secure());
    try (Response response = http.send(tokenRequest(realm, bearer.parameter("service"), access))) {
      if (response.isRefusal() || response.status() == 400 || response.status() == 404) {
        throw new Refused(response, /* byTokenService= */ true);
      }
      response.requireSuccess(action);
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
      throw Failure.environment("the response contains no token");
    }
    // Renew early, so that the token does not expire during a large upload.
    long seconds = json.path("expires_in").asInt(DEFAULT_TOKEN_SECONDS);
    return new Token("Bearer " + value, Instant.now().plusSeconds(seconds * 3 / 4));
  }

  private static String field(String name, String value) {
    return name + "=" + URLEncoder.encode(value, UTF_8);
  }

  /** What a {@code WWW-Authenticate} header asks for. The scheme and names are in lower case. */
  private record Challenge(String scheme, Map<String, String> parameters) {
    /** Bearer if it is on offer, or else Basic. */
    static Optional<Challenge> choose(List<String> headers) {
      List<Challenge> offered = headers.stream().flatMap(Challenge::parse).toList();
      return offered.stream()
          .filter(Challenge::isBearer)
          .findFirst()
          .or(() -> offered.stream().filter(it -> it.scheme.equals("basic")).findFirst());
    }

    boolean isBearer() {
      return scheme.equals("bearer") && parameters.containsKey("realm");
    }

    String parameter(String name) {
      return parameters.getOrDefault(name, "");
    }

    List<String> scopes() {
      return Stream.of(parameter("scope").split(" ")).filter(scope -> !scope.isEmpty()).toList();
    }

    private static Stream<Challenge> parse(String header) {
      try {
        return AuthChallengeParser.INSTANCE
            .parse(ChallengeType.TARGET, header, new ParserCursor(0, header.length()))
            .stream()
            .map(Challenge::of);
      } catch (ParseException e) {
        return Stream.empty();
      }
    }

    private static Challenge of(AuthChallenge parsed) {
      Map<String, String> parameters = new HashMap<>();
      for (NameValuePair pair : requireNonNullElse(parsed.getParams(), List.<NameValuePair>of())) {
        parameters.put(
            pair.getName().toLowerCase(Locale.ROOT), requireNonNullElse(pair.getValue(), ""));
      }
      return new Challenge(parsed.getSchemeName().toLowerCase(Locale.ROOT), parameters);
    }
  }
}
