package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.FaultyProxy.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.Referrers;
import dev.ingot.oci.store.Store;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.RegistryRig;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What hosted registries and their proxies refuse, delay or let expire. */
@Timeout(120)
class RegistryLimitsIT {

  private static final String CLOUDFLARE =
      "<html>\r\n<head><title>413 Request Entity Too Large</title></head>\r\n<body>\r\n<center><h1>413 Request Entity Too Large</h1></center>\r\n<hr><center>cloudflare</center>\r\n</body>\r\n</html>\r\n";

  @AutoClose private static RegistryRig registry;

  @RegisterExtension final TestRun run = new TestRun();
  @AutoClose private FaultyProxy hosted;
  @AutoClose private FaultyProxy proxy;
  private final String name = "/" + UUID.randomUUID();

  @BeforeAll
  static void start() {
    registry = RegistryRig.plain();
  }

  @ParameterizedTest
  @CsvSource({"DISTRIBUTION, 3", "GHCR, 3", "ECR, 2"})
  void aLayerThatIsTooLargeForOneRequestGoesInChunks(HostedRegistry personality, int chunks)
      throws IOException {
    Store store = open(personality);
    proxy.on("PUT .*/uploads/", 1, it -> it.answer(413, CLOUDFLARE));

    Descriptor layer = store.putBlob(MediaTypes.LAYER, TestImage.layer(1, 11 << 20));

    assertArrived(layer);
    assertThat(proxy.requests("PATCH")).hasSize(chunks);
  }

  @ParameterizedTest
  @CsvSource({"GHCR, 6, 3", "GOOGLE, 2, 2"})
  void anUploadThatIsCutOffTwiceTriesChunks(HostedRegistry personality, int cuts, int chunks)
      throws IOException {
    Store store = open(personality);
    AtomicInteger left = new AtomicInteger(cuts);
    proxy.on(
        "PUT .*/uploads/",
        ALWAYS,
        it -> {
          if (it.body().length > 0 && left.getAndDecrement() > 0) {
            it.reset();
          } else {
            it.pass();
          }
        });

    assertArrived(store.putBlob(MediaTypes.LAYER, TestImage.layer(1, 9 << 20)));

    assertThat(proxy.requests("PATCH")).hasSize(chunks);
  }

  @Test
  void aLayerThatFitsInNoWayIsNamedWithItsSizeAndSentOnce() throws IOException {
    Store store = open(HostedRegistry.GOOGLE);
    proxy.on("PUT .*/uploads/", ALWAYS, it -> it.answer(413, CLOUDFLARE));
    byte[] layer = TestImage.layer(1, 9 << 20);

    assertThatThrownBy(() -> store.putBlob(MediaTypes.LAYER, layer))
        .hasMessageContainingAll(Digest.of(layer).toString(), "9.4 MB", "413", "405");
    assertThat(proxy.requests("PUT")).hasSize(1);
  }

  @Test
  void aChunkThatWasDroppedWithASuccessIsNoticed() throws IOException {
    Store store = open(HostedRegistry.DISTRIBUTION);
    proxy.on("PUT .*/uploads/", 1, it -> it.answer(413, ""));
    proxy.on("PATCH", 1, it -> it.answer(201, "", "Range: 0-0", "Location: " + it.path()));

    assertThatThrownBy(() -> store.putBlob(MediaTypes.LAYER, TestImage.layer(1, 5 << 20)))
        .hasMessageContaining("did not keep all");
  }

  @Test
  void aProxyThatFirstFetchesAWholeBlobGetsTimeForItsSize() throws IOException {
    run.idleTimeout = Duration.ofSeconds(1);
    Store store = open(HostedRegistry.NEXUS);
    Descriptor layer = store.putBlob(MediaTypes.LAYER, TestImage.layer(1, 20 << 20));
    proxy.on(
        "GET .*/blobs/",
        ALWAYS,
        it -> {
          Thread.sleep(2000);
          it.pass();
        });

    try (InputStream blob = store.openBlob(layer)) {
      assertThat(Digest.of(blob.readAllBytes())).isEqualTo(layer.digest());
    }
  }

  @ParameterizedTest
  @CsvSource({"ECR, 403", "ECR, 400", "GOOGLE, 401"})
  void aHelperIsAskedAgainWhenItsSecretHasExpired(HostedRegistry personality, int status)
      throws IOException {
    Store store = open(personality);
    run.write(".docker/config.json", "{\"credsStore\": \"cloud\"}");
    Fixtures.script(
        run.home.resolve("bin/docker-credential-cloud"),
        """
        if [ -e "$HOME/asked" ]; then secret=pw; else secret=old; fi
        echo >>"$HOME/asked"
        printf '{"Username": "me", "Secret": "%s"}' "$secret"
        """);
    String old = "Basic " + Base64.getEncoder().encodeToString("me:old".getBytes(UTF_8));
    String expired =
        Quirks.error(
            "DENIED",
            "Your authorization token has expired. Reauthenticate and try again.",
            "null");
    proxy.on(
        "",
        ALWAYS,
        it -> {
          if (it.header("Authorization").equals(old)) {
            it.answer(status, expired);
          } else {
            it.pass();
          }
        });

    assertArrived(new TestImage(1).putIn(store).manifest().config());

    assertThat(run.home.resolve("asked")).content().hasLineCount(2);
  }

  @Test
  void aForbiddenTagCountsAsMissingOnlyIfTheTagListLacksIt() throws IOException {
    Store store = open(HostedRegistry.ARTIFACTORY);
    assertThat(store.findManifest("absent")).as("in a new repository").isEmpty();
    store.tag(new TestImage(1).putIn(store).manifest(), "hidden");
    proxy.on("GET .*/manifests/hidden", ALWAYS, it -> it.answer(403, ""));

    assertThat(store.findManifest("absent")).isEmpty();
    assertThatThrownBy(() -> store.findManifest("hidden")).hasMessageContaining("403");
    for (int status : List.of(403, 404)) {
      proxy.on("tags/list", 1, it -> it.answer(status, ""));
      assertThatThrownBy(() -> store.findManifest("absent"))
          .hasMessageContainingAll("403", "{\"manifest\":\"app\"}");
    }
  }

  @Test
  void a401OnTheReferrersPathHidesNothingThatOnlyTheApiLists() throws IOException {
    Store store = open(HostedRegistry.DOCKER_HUB);
    Manifest image = new TestImage(1).putIn(store).manifest();
    Referrers referrers = new Referrers(store, image.digest());
    Artifact.Part part = new Artifact.Part("note", "text/plain", new byte[1]);
    referrers.add(
        List.of(new Artifact("text/plain", Map.of(), List.of(part)).putIn(store, image)),
        run.progress::warn);
    store.tag(image, "sha256-" + image.digest().hex() + ".sig");
    proxy.on("/referrers/", ALWAYS, it -> it.answer(401, ""));

    assertThatThrownBy(referrers::list).hasMessageContaining("401");
  }

  @Test
  void anErrorShowsTheRegistrysDetail() throws IOException {
    Store store = open(HostedRegistry.GITLAB);
    Manifest odd =
        Manifest.image(store.putBlob("application/x-odd", new byte[1]), List.of(), Map.of());

    assertThatThrownBy(() -> store.tag(odd, "odd"))
        .hasMessageEndingWith(
            "(MANIFEST_INVALID: manifest invalid: unknown media type: application/x-odd)");
  }

  private Store open(HostedRegistry personality) throws IOException {
    hosted = personality.inFrontOf(registry.address());
    proxy = new FaultyProxy(hosted.address());
    run.write(".docker/config.json", HostedRegistry.logIn(proxy));
    return run.open(proxy.address() + name);
  }

  private void assertArrived(Descriptor blob) throws IOException {
    try (InputStream stored = run.open(registry.address() + name).openBlob(blob)) {
      assertThat(Digest.of(stored.readAllBytes())).isEqualTo(blob.digest());
    }
  }
}
