package dev.ingot.oci.registry;

import static java.util.stream.Collectors.joining;

import dev.ingot.http.Http;
import dev.ingot.http.Origin;
import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Retries;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.registry.Authenticator.Access;
import dev.ingot.oci.registry.Authenticator.Refused;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends requests to one repository: finds the registry's address, and logs in when asked to. */
final class RegistryClient {
  private final RegistryReference repository;
  private final Http http;
  private final Retries retries;
  private final Keychain keychain;
  private final Authenticator stored;
  private final Authenticator cloud;
  private final Set<Access> grantedByCloud = ConcurrentHashMap.newKeySet();
  private @Nullable URI api;

  RegistryClient(RegistryReference repository, Invocation invocation, Http http, Retries retries) {
    this.repository = repository;
    this.http = http;
    this.retries = retries;
    this.keychain = new Keychain(invocation);
    this.stored = new Authenticator(repository, http, () -> keychain.find(repository));
    this.cloud =
        new Authenticator(
            repository,
            http,
            () -> CloudLogin.find(invocation, repository.registry(), CloudLogin.TIME_LIMIT));
  }

  Retries retries() {
    return retries;
  }

  Access reading() {
    return new Access(false, List.of(scope(repository, "pull")));
  }

  boolean usedCloudLogin() {
    return !grantedByCloud.isEmpty();
  }

  Access writing() {
    return new Access(true, List.of(scope(repository, "pull,push")));
  }

  Access mountingFrom(RegistryReference source) {
    return new Access(true, List.of(scope(repository, "pull,push"), scope(source, "pull")));
  }

  /** {@code path} starts inside the repository, as in {@code manifests/latest}. */
  Request request(String method, String path) throws IOException {
    return Request.of(method, URI.create(api() + repository.repository() + "/" + path));
  }

  /** A request to the {@code Location} of {@code response}. */
  Request following(String method, Response response, String query) {
    URI location = http.checked(response.request().address(), response.location());
    return Request.of(method, Request.withQuery(location, query));
  }

  /** Resolves an address from {@code response}, and refuses a downgrade to plain HTTP. */
  URI checked(Response response, String address) {
    return http.checked(response.request().address(), response.resolve(address));
  }

  /**
   * Makes one attempt: with the stored login or none, and then with a cloud login if that is
   * refused. A final refusal is thrown, and {@code action} completes its "cannot ...".
   */
  Response send(Request request, Access access, String action) throws IOException {
    return sendUnless(refused -> false, request, access, action).orElseThrow();
  }

  /** Like {@link #send}, but empty after a refusal that is {@code expected}. */
  Optional<Response> sendUnless(
      Predicate<Refused> expected, Request request, Access access, String action)
      throws IOException {
    URI registry = api();
    Authenticator first = grantedByCloud.contains(access) ? cloud : stored;
    try {
      return Optional.of(first.send(registry, request, access, action, retries::markReachable));
    } catch (Refused refused) {
      if (first == cloud
          || !stored.wasChallenged()
          || !Origin.of(registry).secure()
          || !cloud.hasLogin()) {
        if (expected.test(refused)) {
          return Optional.empty();
        }
        throw failure(refused, first, access, action);
      }
    }
    try {
      Response response = cloud.send(registry, request, access, action, retries::markReachable);
      grantedByCloud.add(access);
      return Optional.of(response);
    } catch (Refused refused) {
      throw failure(refused, cloud, access, action);
    }
  }

  /** Registries refuse an unknown client rather than reveal that a repository does not exist. */
  private Failure failure(Refused refused, Authenticator used, Access access, String action) {
    boolean mayNotExist = !access.writes() && stored.credential().isEmpty();
    String message = "cannot " + action + ": " + refused.getMessage();
    Optional<Credential> login = used.credential();
    if (login.isPresent()) {
      message += " to %s. Log in again, or check the name and your rights".formatted(login.get());
    } else {
      message += (mayNotExist ? ", so it is private or does not exist. " : ". ") + loginAdvice();
    }
    return mayNotExist ? new Unavailable(message) : Failure.environment(message);
  }

  private String loginAdvice() {
    if (!stored.wasChallenged()) {
      return "It asked for no login";
    }
    String files = keychain.files().stream().map(Path::toString).collect(joining(", "));
    return "No credentials for %s were found in %s. Run `podman login` or `docker login`"
        .formatted(repository.registry(), files);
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
