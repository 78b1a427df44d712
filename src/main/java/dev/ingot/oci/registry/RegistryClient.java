package dev.ingot.oci.registry;

import dev.ingot.http.Http;
import dev.ingot.http.Origin;
import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Retries;
import dev.ingot.oci.RegistryReference;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends requests to one repository: finds the registry's address, and logs in when asked to. */
public final class RegistryClient {
  /** The first challenge, a token that has run out, and one that ran out on the way. */
  private static final int MAX_CHALLENGES = 3;

  private final RegistryReference repository;
  private final Http http;
  private final Authenticator authenticator;
  private final Retries retries;
  private @Nullable URI api;

  public RegistryClient(
      RegistryReference repository, Http http, Keychain keychain, Retries retries) {
    this.repository = repository;
    this.http = http;
    this.authenticator = new Authenticator(repository, http, keychain);
    this.retries = retries;
  }

  Retries retries() {
    return retries;
  }

  Authenticator.Access reading() {
    return new Authenticator.Access(false, List.of(scope(repository, "pull")));
  }

  Authenticator.Access writing() {
    return new Authenticator.Access(true, List.of(scope(repository, "pull,push")));
  }

  Authenticator.Access mountingFrom(RegistryReference source) {
    return new Authenticator.Access(
        true, List.of(scope(repository, "pull,push"), scope(source, "pull")));
  }

  /** {@code path} starts inside the repository, as in {@code manifests/latest}. */
  Request request(String method, String path) throws IOException {
    return Request.of(method, URI.create(api() + repository.repository() + "/" + path));
  }

  /** A request to the place that {@code response} names. */
  Request following(String method, Response response, String query) {
    URI location = http.checked(response.request().address(), response.location());
    return Request.of(method, Request.withQuery(location, query));
  }

  /** An address that {@code response} names, if it is safe to go there. */
  URI checked(Response response, String address) {
    return http.checked(response.request().address(), response.resolve(address));
  }

  /** One attempt. A refusal is thrown, and {@code action} completes its "cannot ...". */
  Response send(Request request, Authenticator.Access access, String action) throws IOException {
    for (int challenges = 0; ; challenges++) {
      Optional<String> header =
          isRegistry(request) ? authenticator.header(api(), access, action) : Optional.empty();
      Response response =
          http.send(
              header.map(it -> request.withHeader(Request.AUTHORIZATION, it)).orElse(request));
      retries.serverAnswered();
      // The answer to HEAD has no body to tell a rate limit from a refusal. The next request's has.
      if (!response.isRefusal() || (response.status() == 403 && request.method().equals("HEAD"))) {
        return response;
      }
      response.close();
      // Storage that we were sent to has no say in where our credentials go.
      if (!isRegistry(response.request())) {
        throw response.unexpected(action);
      }
      if (response.status() == 403
          || challenges == MAX_CHALLENGES
          || !authenticator.challenged(response, access, header)) {
        throw authenticator.refusal(response, access, action);
      }
    }
  }

  private boolean isRegistry(Request request) throws IOException {
    return Origin.of(request.address()).equals(Origin.of(api()));
  }

  private synchronized URI api() throws IOException {
    if (api == null) {
      api = discover();
    }
    return api;
  }

  private URI discover() throws IOException {
    String registry = repository.registry();
    String host = registry.equals(RegistryReference.DOCKER_HUB) ? "registry-1.docker.io" : registry;
    URI secure = URI.create("https://" + host + "/v2/");
    URI plain = URI.create("http://" + host + "/v2/");
    if (!http.allowsPlainHttp(plain)) {
      return secure;
    }
    try {
      http.send(Request.of("GET", secure)).close();
      return secure;
    } catch (IOException overTls) {
      if (Retries.isBadCertificate(overTls)) {
        throw overTls;
      }
      try (Response response = http.send(Request.of("GET", plain))) {
        if (response.status() == 400) { // How a TLS port answers plain HTTP.
          throw overTls;
        }
        return plain;
      }
    }
  }

  private static String scope(RegistryReference repository, String actions) {
    return "repository:" + repository.repository() + ":" + actions;
  }
}
