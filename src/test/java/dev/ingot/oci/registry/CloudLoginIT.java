package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.FaultyProxy.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.ingot.http.ConnectionOptions;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Store;
import dev.ingot.rig.TestCa;
import dev.ingot.system.Command;
import dev.ingot.system.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cloud host names are only ever given to our own proxy, which tunnels to a loopback server. */
class CloudLoginIT {
  private static final String ECR = "123456789012.dkr.ecr.us-east-1.amazonaws.com";
  private static final String GOOGLE = "europe-west4-docker.pkg.dev";
  private static final String PRINT_LOGIN =
      "echo '{\"Username\": \"AWS\", \"Secret\": \"hunter2\"}'";

  @RegisterExtension final TestRun run = new TestRun();
  private final List<String> received = new CopyOnWriteArrayList<>();
  private volatile String accepted = basic("AWS:hunter2");
  private volatile String challenge = "Basic realm=\"test\"";
  private volatile int refusal = 401;
  private TestCa ca;
  private HttpsServer registry;
  private FaultyProxy proxy;

  @BeforeEach
  void start() throws Exception {
    ca = new TestCa(run.home.resolve("ca"));
    registry = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.setHttpsConfigurator(new HttpsConfigurator(identity(ca.server(ECR, GOOGLE))));
    registry.createContext("/", this::respond);
    registry.start();
    proxy = new FaultyProxy("127.0.0.1:" + registry.getAddress().getPort());
    run.variables.put("HTTPS_PROXY", proxy.address());
    run.variables.put("HTTP_PROXY", proxy.address());
    helper("ecr-login", PRINT_LOGIN);
    helper("gcr", PRINT_LOGIN);
  }

  @AfterEach
  void stop() throws IOException {
    if (proxy != null) {
      proxy.close();
      registry.stop(0);
    }
  }

  @Test
  void ecrsHelperRunsOnceAfterA401() throws IOException {
    Store store = open(ECR);
    assertThat(store.tags("")).containsExactly("v1");
    assertThat(store.tags("")).containsExactly("v1");
    assertThat(helperCalls()).hasContent(ECR);
  }

  @Test
  void aStoredLoginIsPreferredUntilItIsRefused() throws IOException {
    run.write(
        ".docker/config.json",
        "{\"auths\": {\"%s\": {\"username\": \"me\", \"password\": \"pw\"}}}".formatted(ECR));
    accepted = basic("me:pw");
    assertThat(open(ECR).tags("")).containsExactly("v1");
    assertThat(helperCalls()).doesNotExist();

    accepted = basic("AWS:hunter2");
    assertThat(open(ECR).tags("")).containsExactly("v1");
  }

  @Test
  void aPublicRepositoryNeedsNoLookUp() {
    challenge = "Bearer realm=\"https://%s/token\"".formatted(ECR);
    accepted = "Bearer anonymous";
    assertThat(open(ECR).tags("")).containsExactly("v1");
    assertThat(helperCalls()).doesNotExist();
  }

  @Test
  void a403WithNoChallengeCausesNoLookUp() {
    refusal = 403;
    assertThatThrownBy(() -> open(ECR).tags("")).hasMessageContaining("It asked for no login");
    assertThat(helperCalls()).doesNotExist();
  }

  @Test
  void aRefusedCloudLoginIsNamedByItsSourceAndStillAllowsAnotherBase() {
    accepted = "nothing";
    assertThatThrownBy(() -> open(ECR).tags(""))
        .isInstanceOf(Unavailable.class)
        .hasMessageContaining("401 to the login from the cloud's credential helper")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aGoogleServiceAccountIsExchangedForARegistryToken() throws Exception {
    KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
    String key =
        Base64.getEncoder().encodeToString(keys.generateKeyPair().getPrivate().getEncoded());
    Map<String, String> account =
        Map.of(
            "type", "service_account",
            "client_id", "1",
            "client_email", "ci@example.test",
            "private_key_id", "1",
            "private_key", "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n",
            "token_uri", "http://" + proxy.address() + "/oauth");
    Path file = run.write("account.json", Json.MAPPER.writeValueAsString(account));
    run.variables.put("GOOGLE_APPLICATION_CREDENTIALS", file.toString());
    proxy.on(
        "POST /oauth",
        1,
        it -> it.answer(200, "{\"access_token\": \"ya29\", \"expires_in\": 3600}"));
    challenge = "Bearer realm=\"https://%s/token\"".formatted(GOOGLE);
    accepted = "Bearer personal";

    assertThat(open(GOOGLE).tags("")).containsExactly("v1");
    assertThat(received).contains(basic("oauth2accesstoken:ya29"));
  }

  @Test
  void aRegistryOnPlainHttpCausesNoLookUp() {
    proxy.on("CONNECT", ALWAYS, it -> it.answer(403, ""));
    proxy.on("GET", ALWAYS, it -> it.answer(401, "", "WWW-Authenticate: " + challenge));
    assertThatThrownBy(() -> open(ECR, ECR).tags("")).hasMessageContaining("No credentials");
    assertThat(helperCalls()).doesNotExist();
  }

  @Test
  void aTokenServiceOnPlainHttpGetsNoCloudLogin() {
    challenge = "Bearer realm=\"http://%s/token\"".formatted(proxy.address());
    proxy.on("/token", ALWAYS, it -> it.answer(401, ""));
    assertThatThrownBy(() -> open(ECR).tags("")).isInstanceOf(Unavailable.class);
    assertThat(proxy.requests("/token"))
        .isNotEmpty()
        .allMatch(it -> it.header("Authorization").isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "evilgcr.io",
        "gcr.io.example.test",
        "gcr.io:5000",
        "bucket.s3.amazonaws.com",
        "evildocker.pkg.dev"
      })
  void aSimilarHostCausesNoLookUp(String host) {
    assertThat(CloudLogin.find(run.invocation(), host, CloudLogin.TIME_LIMIT)).isEmpty();
    assertThat(helperCalls()).doesNotExist();
  }

  @Test
  void aHelperThatHangsIsStopped() throws Exception {
    helper("ecr-login", "echo $$ >\"$HOME/pid\"; " + PRINT_LOGIN + "; exec sleep 600");

    assertThat(CloudLogin.find(run.invocation(), ECR, Duration.ofSeconds(8))).isEmpty();

    assertThat(run.progress.warnings)
        .singleElement()
        .asString()
        .contains("cannot get a cloud login", "within 8 s")
        .doesNotContain("hunter2");
    // A stopped process may remain a zombie, which has no command line.
    long pid = Long.parseLong(Files.readString(run.home.resolve("pid")).strip());
    assertThat(ProcessHandle.of(pid).flatMap(it -> it.info().command())).isEmpty();
  }

  @Test
  void aHelpersBrokenOutputIsNotShown() throws IOException {
    helper("gcr", "echo '{\"Secret\": hunter2'");
    assertThat(CloudLogin.find(run.invocation(), "gcr.io", CloudLogin.TIME_LIMIT)).isEmpty();
    assertThat(helperCalls()).hasContent("gcr.io");
    assertThat(run.progress.warnings).isEmpty();
  }

  private Store open(String host, String... insecure) {
    proxy.on("CONNECT", ALWAYS, FaultyProxy.Exchange::tunnel);
    return run.stores(new ConnectionOptions(List.of(ca.root()), Set.of(insecure)))
        .open(Reference.parse(host + "/app"));
  }

  private void respond(HttpExchange exchange) throws IOException {
    try (exchange) {
      String login = exchange.getRequestHeaders().getOrDefault("Authorization", List.of("")).get(0);
      received.add(login);
      boolean wantsToken = exchange.getRequestURI().getPath().equals("/token");
      if (!wantsToken && !login.equals(accepted)) {
        exchange.getResponseHeaders().add("WWW-Authenticate", challenge);
        exchange.sendResponseHeaders(refusal, -1);
        return;
      }
      String token = "{\"token\": \"%s\"}".formatted(login.isEmpty() ? "anonymous" : "personal");
      exchange.sendResponseHeaders(200, 0);
      exchange
          .getResponseBody()
          .write((wantsToken ? token : "{\"tags\": [\"v1\"]}").getBytes(UTF_8));
    }
  }

  private SSLContext identity(TestCa.Pair pair) throws Exception {
    Path store = run.home.resolve("server.p12");
    Command pack =
        Command.of("openssl", "pkcs12", "-export", "-passout", "pass:test")
            .with("-in", pair.certificate().toString(), "-inkey", pair.key().toString())
            .with("-out", store.toString());
    run.invocation().processes().run(pack).orFail("pack the server's key");
    char[] password = "test".toCharArray();
    return SSLContexts.custom()
        .loadKeyMaterial(KeyStore.getInstance(store.toFile(), password), password)
        .build();
  }

  private void helper(String name, String script) throws IOException {
    Path file =
        run.write(
            "bin/docker-credential-" + name, "#!/bin/sh\ncat >>\"$HOME/calls\"\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Path helperCalls() {
    return run.home.resolve("calls");
  }

  private static String basic(String login) {
    return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
  }
}
