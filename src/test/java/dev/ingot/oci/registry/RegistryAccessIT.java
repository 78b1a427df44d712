package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.FaultyProxy.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.http.ConnectionOptions;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.RegistryRig;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS, passwords and proxies. Names under {@code .test} are only ever handed to our own proxy. */
class RegistryAccessIT {
  private static RegistryRig registry;
  private static ConnectionOptions trusting;

  @RegisterExtension final TestRun run = new TestRun();

  @BeforeAll
  static void start() {
    registry = RegistryRig.secured();
    trusting = new ConnectionOptions(List.of(registry.ca().root()), Set.of());
  }

  @AfterAll
  static void stop() {
    if (registry != null) {
      registry.close();
    }
  }

  @Test
  void anImageIsPushedBehindTlsAndAPassword() throws IOException {
    run.variables.put("DOCKER_CONFIG", registry.dockerConfigDirectory().toString());
    Reference pushed = new TestImage(1).putIn(open(trusting, registry.address())).reference();

    String certificates =
        run.write("certs/ca.crt", Files.readString(registry.caFile())).getParent().toString();
    assertThat(
            run.skopeo(
                "inspect",
                "--no-tags",
                "--cert-dir",
                certificates,
                "--authfile",
                registry.authFile().toString(),
                "docker://" + pushed))
        .contains(pushed.digest().orElseThrow().toString());
  }

  @Test
  void anUnknownRootStopsTheRunEvenWherePlainHttpIsAllowed() {
    ConnectionOptions insecure = new ConnectionOptions(List.of(), Set.of(registry.address()));
    assertThatThrownBy(() -> open(insecure, registry.address()).findManifest("v1"))
        .isExactlyInstanceOf(Failure.class)
        .hasMessageContainingAll("certificate is not trusted", "--ca");
  }

  @Test
  void aCertificateForAnotherNameStopsTheRun() {
    String otherName = registry.address().replace("127.0.0.1", "localhost");
    assertThatThrownBy(() -> open(trusting, otherName).findManifest("v1"))
        .isExactlyInstanceOf(Failure.class)
        .hasMessageContainingAll("certificate is not trusted", "localhost");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"bundle.pem", ".config/containers/certs.d/%s/ca.crt", ".docker/certs.d/%s/ca.crt"})
  void aRootIsFoundInSslCertFileAndInCertsD(String path) throws IOException {
    String broken = "# é\n-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    run.write(
        path.formatted(registry.address()),
        broken + Files.readString(registry.caFile()).replace("\n", "\r\n"));
    run.variables.put("SSL_CERT_FILE", run.home.resolve("bundle.pem").toString());
    run.variables.put("REGISTRY_AUTH_FILE", registry.authFile().toString());

    assertThat(open(ConnectionOptions.DEFAULT, registry.address()).findManifest("none")).isEmpty();
  }

  @Test
  void withNoCredentialsAnImageIsUnavailableAndTheFilesSearchedAreNamed() {
    assertThatThrownBy(() -> open(trusting, registry.address()).findManifest("v1"))
        .isInstanceOf(Unavailable.class)
        .hasMessageContainingAll(
            "No credentials",
            run.home + "/.docker/config.json",
            run.home + "/run/containers/auth.json");
  }

  @Test
  void aWrongPasswordStopsTheRunAndIsNamedByItsFileAlone() throws IOException {
    logIn(registry.address(), "wrong-password");
    assertThatThrownBy(() -> open(trusting, registry.address()).findManifest("v1"))
        .isExactlyInstanceOf(Failure.class)
        .hasMessageContaining("the login from " + run.home + "/.docker/config.json")
        .hasMessageNotContaining("wrong-password");
  }

  @Test
  void aProxyGetsItsOwnPasswordAndTunnelsAPush() throws IOException {
    try (FaultyProxy proxy = tunnelWithPassword()) {
      run.variables.put("https_proxy", "http://me:p%40ss@" + proxy.address());
      logIn("registry.test", RegistryRig.PASSWORD);

      StoredImage image = new TestImage(2).putIn(open(trusting, "registry.test"));

      assertThat(image.store().findManifest(image.manifest().digest())).isPresent();
      assertThat(proxy.requests(""))
          .isNotEmpty()
          .allMatch(it -> it.header("Authorization").isEmpty());
    }
  }

  @Test
  void aProxyThatRefusesTheLoginStopsTheRun() throws IOException {
    try (FaultyProxy proxy = tunnelWithPassword()) {
      run.variables.put("HTTPS_PROXY", "me:wrong-password@" + proxy.address());
      assertThatThrownBy(() -> open(trusting, "registry.test").findManifest("v1"))
          .isExactlyInstanceOf(Failure.class)
          .hasMessageContaining("the proxy refused the login")
          .hasMessageNotContaining("wrong-password");
    }
  }

  @Test
  void aRegistryThatTheProxyBlocksIsUnavailable() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(registry.address())) {
      proxy.on("CONNECT", ALWAYS, it -> it.answer(403, "Blocked by policy"));
      run.variables.put("HTTPS_PROXY", proxy.address());
      assertThatThrownBy(() -> open(trusting, "registry.test").findManifest("v1"))
          .isInstanceOf(Unavailable.class)
          .hasMessageContaining("403");
    }
  }

  @Test
  void plainHttpIsUsedOnlyForARegistryNamedAsInsecure() throws IOException {
    try (RegistryRig plain = RegistryRig.plain();
        FaultyProxy proxy = new FaultyProxy(plain.address())) {
      proxy.on("CONNECT", ALWAYS, FaultyProxy.Exchange::tunnel);
      run.variables.put("HTTPS_PROXY", proxy.address());
      run.variables.put("HTTP_PROXY", proxy.address());

      assertThatThrownBy(() -> open(trusting, "registry.test:5000").findManifest("v1"))
          .hasMessageContaining("--insecure-registry");
      assertThat(proxy.requests("GET")).isEmpty();

      ConnectionOptions insecure = new ConnectionOptions(List.of(), Set.of("registry.test:5000"));
      assertThat(open(insecure, "registry.test:5000").findManifest("v1")).isEmpty();
    }
  }

  @Test
  void aDownloadNeedsHttpsAndATrustedRoot() {
    URI page = URI.create("https://" + registry.address() + "/");
    assertThat(run.stores(trusting).download(page)).isEmpty();
    assertThatThrownBy(() -> run.stores().download(page)).hasMessageContaining("not trusted");
    assertThatThrownBy(() -> run.stores(trusting).download(page.resolve("/key.asc")))
        .hasMessageContaining("404");
    assertThatThrownBy(() -> run.stores().download(URI.create("http://" + registry.address())))
        .hasMessageContaining("https://");
  }

  private FaultyProxy tunnelWithPassword() throws IOException {
    FaultyProxy proxy = new FaultyProxy(registry.address());
    String expected = "Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8));
    proxy.on(
        "CONNECT registry.test:443",
        ALWAYS,
        it -> {
          if (it.header("Proxy-Authorization").equals(expected)) {
            it.tunnel();
          } else {
            it.answer(407, "", "Proxy-Authenticate: Basic realm=\"proxy\"");
          }
        });
    return proxy;
  }

  private void logIn(String host, String password) throws IOException {
    run.write(
        ".docker/config.json",
        "{\"auths\": {\"%s\": {\"username\": \"%s\", \"password\": \"%s\"}}}"
            .formatted(host, RegistryRig.USER, password));
  }

  private Store open(ConnectionOptions connections, String host) {
    return run.stores(connections).open(Reference.parse(host + "/app"));
  }
}
