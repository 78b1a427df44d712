package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.FaultyProxy.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.RegistryRig;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Bearer tokens, with the proxy as the token service and the access control of a real registry. */
class TokenLoginIT {
  private static final String LOGIN = "bWU6cHc="; // me:pw

  @RegisterExtension final TestRun run = new TestRun();
  private final AtomicInteger validToken = new AtomicInteger();
  private RegistryRig registry;
  private FaultyProxy proxy;

  @BeforeEach
  void start() throws IOException {
    registry = RegistryRig.plain();
    proxy = new FaultyProxy(registry.address());
    logIn("auth", LOGIN);
  }

  @AfterEach
  void stop() throws IOException {
    if (proxy != null) {
      proxy.close();
      registry.close();
    }
  }

  @Test
  void oneTokenServesAWholePush() {
    new TestImage(1).putIn(guarded("app"));
    assertThat(proxy.requests("/token"))
        .extracting(it -> URLDecoder.decode(it.path(), UTF_8))
        .containsExactly(
            "/token?service=rig&scope=repository:app:pull,push",
            "/token?service=rig&scope=repository:app:pull");
  }

  @Test
  void aTokenThatExpiresMidPushIsRenewed() {
    proxy.on(
        "PUT .*/uploads/",
        2,
        it -> {
          validToken.incrementAndGet();
          challenge(it);
        });
    StoredImage image = new TestImage(1).putIn(guarded("app"));
    assertThat(image.manifest().blobs()).allMatch(run.open(registry.address() + "/app")::hasBlob);
  }

  @Test
  void aMountAsksForTheRightToReadItsSource() {
    Store source = guarded("source");
    Descriptor blob = source.putBlob("text/plain", new byte[1]);
    assertThat(run.open(proxy.address() + "/app").mountBlob(blob, source)).isTrue();
    assertThat(proxy.requests("/token.*app%3Apull%2Cpush&scope=repository%3Asource%3Apull$"))
        .hasSize(1);
  }

  @Test
  void anInsufficientTokenIsRequestedAgainWithTheScopesThatTheRegistryNames() {
    proxy.on("/token.*scope=one&scope=two$", ALWAYS, it -> it.answer(200, "{\"token\": \"wide\"}"));
    String challenge =
        "WWW-Authenticate: Bearer realm=\"http://%s/token\",scope=\"one two\""
            .formatted(proxy.address());
    proxy.on(
        "tags/list",
        ALWAYS,
        it -> {
          if (it.header("Authorization").equals("Bearer wide")) {
            it.answer(200, "{\"tags\": [\"v1\"]}");
          } else {
            it.answer(401, "", challenge);
          }
        });

    assertThat(guarded("app").tags("")).containsExactly("v1");
  }

  @Test
  void anIdentityTokenIsExchanged() throws IOException {
    logIn("identitytoken", "a+b");
    assertThat(guarded("app").findManifest("v1")).isEmpty();
    assertThat(new String(proxy.requests("POST /token").get(0).body(), UTF_8))
        .contains("grant_type=refresh_token", "refresh_token=a%2Bb");
  }

  @Test
  void aRefusedLoginFailsAtOnce() throws IOException {
    logIn("auth", "bWU6bm8=");
    assertThatThrownBy(() -> guarded("app").findManifest("v1"))
        .isExactlyInstanceOf(Failure.class)
        .hasMessageContaining("401 to the login from");
    assertThat(proxy.requests("/token")).hasSize(1);
  }

  @Test
  void aRepositoryHiddenFromAnAnonymousTokenIsUnavailable() throws IOException {
    run.write(".docker/config.json", "{}");
    proxy.on("/token", ALWAYS, it -> it.answer(200, "{\"token\": \"anonymous\"}"));
    assertThatThrownBy(() -> guarded("app").findManifest("v1"))
        .isInstanceOf(Unavailable.class)
        .hasMessageContaining("private or does not exist");
  }

  @Test
  void storageThatABlobIsRedirectedToGetsNoCredentials() throws IOException {
    try (FaultyProxy storage = new FaultyProxy(registry.address())) {
      proxy.on(
          "GET .*/blobs/",
          ALWAYS,
          it -> it.answer(307, "", "Location: http://" + storage.address() + it.path()));
      Store store = guarded("app");
      Descriptor blob = store.putBlob("text/plain", new byte[] {7});

      try (InputStream stream = store.openBlob(blob)) {
        assertThat(stream.readAllBytes()).containsExactly(7);
      }
      storage.on(
          "/blobs/",
          1,
          it ->
              it.answer(
                  401,
                  "",
                  "WWW-Authenticate: Bearer realm=\"http://" + storage.address() + "/token\""));
      assertThatThrownBy(() -> store.openBlob(blob).read())
          .hasMessageContaining(storage.address() + " answered 401");

      assertThat(proxy.requests("GET .*/blobs/").get(0).header("Authorization"))
          .startsWith("Bearer");
      assertThat(storage.requests(""))
          .hasSize(2)
          .allMatch(it -> it.header("Authorization").isEmpty());
    }
  }

  private Store guarded(String repository) {
    proxy.on(
        "/token",
        ALWAYS,
        it -> {
          boolean known =
              it.line.startsWith("POST") || it.header("Authorization").equals("Basic " + LOGIN);
          it.answer(known ? 200 : 401, known ? "{\"access_token\": \"t" + validToken + "\"}" : "");
        });
    proxy.on(
        "/v2/",
        ALWAYS,
        it -> {
          if (it.header("Authorization").equals("Bearer t" + validToken)) {
            it.pass();
          } else {
            challenge(it);
          }
        });
    return run.open(proxy.address() + "/" + repository);
  }

  private void challenge(FaultyProxy.Exchange exchange) throws IOException {
    String realm = "http://" + proxy.address() + "/token";
    exchange.answer(
        401,
        "",
        "WWW-Authenticate: Basic realm=x, Bearer scope=\"a:b:pull,push\",realm=\""
            + realm
            + "\",service=rig");
  }

  private void logIn(String field, String value) throws IOException {
    run.write(
        ".docker/config.json",
        "{\"auths\": {\"%s\": {\"%s\": \"%s\"}}}".formatted(proxy.address(), field, value));
  }
}
