package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.FaultyProxy.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.RegistryRig;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RegistryFaultsIT {
  private static final String GET_MANIFEST = "GET .*/manifests/";
  private static final String GET_BLOB = "GET .*/blobs/";
  private static final String PUT_BLOB = "PUT .*/uploads/";
  private static final String PUT_TAG = "PUT .*/manifests/v1";
  private static RegistryRig registry;

  @RegisterExtension final TestRun run = new TestRun();
  private final String name = "/" + UUID.randomUUID();
  private FaultyProxy proxy;
  private StoredImage image;

  @BeforeAll
  static void start() {
    registry = RegistryRig.plain();
  }

  @AfterAll
  static void stop() {
    if (registry != null) {
      registry.close();
    }
  }

  @BeforeEach
  void makeImage() throws IOException {
    proxy = new FaultyProxy(registry.address());
    image = new TestImage(1).putIn(run.layout("source"));
  }

  @AfterEach
  void stopProxy() throws IOException {
    proxy.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {408, 429, 500, 502, 503, 504})
  void aTransientErrorAtEachStepOfAPushIsRetried(int status) {
    for (String step : List.of("GET /v2/$", "HEAD", "POST", PUT_BLOB, PUT_TAG)) {
      proxy.on(step, 1, it -> it.answer(status, ""));
    }
    assertPushArrivesWhole();
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET /v2/$", "HEAD", "POST", PUT_BLOB, PUT_TAG})
  void aResetAtAnyStepOfAPushIsRetried(String step) {
    proxy.on(step, 2, FaultyProxy.Exchange::reset);
    assertPushArrivesWhole();
  }

  @Test
  void aRateLimitSentAs403IsRetried() {
    String more = " and so on".repeat(40);
    proxy.on("POST", 2, it -> it.answer(403, more + " exceeded a secondary rate limit" + more));
    assertPushArrivesWhole();
  }

  @Test
  void aRateLimitSentAs403IsRetriedEvenWhenTheResponseHasNoBody() {
    proxy.on("HEAD", 2, it -> it.answer(403, ""));

    assertPushArrivesWhole();
  }

  @Test
  void aBlobThatSeemsMissingForAMomentIsWaitedFor() {
    proxy.on(PUT_TAG, 2, it -> it.answer(400, "MANIFEST_BLOB_UNKNOWN"));

    assertPushArrivesWhole();
  }

  @Test
  void anUploadStartsWithAStatedLengthOfZero() {
    assertPushArrivesWhole();

    assertThat(proxy.requests("POST"))
        .extracting(it -> it.header("Content-Length"))
        .containsOnly("0");
  }

  @Test
  void aRegistrysWarningIsShownOnce() {
    proxy.on("HEAD", ALWAYS, it -> it.answer(404, "", "Warning: 299 - \"moving house\""));

    assertPushArrivesWhole();
    assertThat(run.progress.warnings)
        .singleElement()
        .asString()
        .endsWith("warns: \"moving house\"");
  }

  @Test
  void anUploadThatADeclinedMountStartedIsCancelled() {
    assertThat(faulty().mountBlob(image.manifest().config(), run.open(proxy.address() + "/empty")))
        .isFalse();

    assertThat(proxy.requests("DELETE .*/uploads/")).hasSize(1);
  }

  @Test
  void aManifestServedAsAnotherTypeIsRefused() {
    String manifest = new String(image.manifest().bytes(), UTF_8);
    proxy.on(
        GET_MANIFEST, ALWAYS, it -> it.answer(200, manifest, "Content-Type: " + MediaTypes.INDEX));

    assertThatThrownBy(this::pull).hasMessageContaining("is served as");
  }

  @Test
  void anIndexIsCopiedWithContentOfUnknownTypesButNotWithAWrongSize() {
    Store source = image.store();
    Descriptor notes = source.putBlob("application/xml", "<notes/>".getBytes(UTF_8));
    Descriptor listed = image.manifest().descriptor();
    Manifest wrong =
        Manifest.index(List.of(new Descriptor(listed.mediaType(), listed.digest(), 7)));

    run.copier().copy(source, Manifest.index(List.of(listed, notes)), run.layout("copy"));

    assertThat(run.layout("copy").hasBlob(notes)).isTrue();
    assertThatThrownBy(() -> run.copier().copy(source, wrong, faulty()))
        .hasMessageContaining("wrong size");
  }

  @Test
  void retryAfterIsRespected() {
    proxy.on(PUT_TAG, 1, it -> it.answer(429, "", "Retry-After: 1"));
    assertPushArrivesWhole();
    assertThat(run.progress.warnings).singleElement().asString().endsWith("Trying again in 1 s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"21600", "Fri, 01 Jan 2100 00:00:00 GMT"})
  void aVeryLongRetryAfterIsReportedInsteadOfWaitedFor(String wait) {
    proxy.on(GET_MANIFEST, ALWAYS, it -> it.answer(429, "", "Retry-After: " + wait));
    assertThatThrownBy(this::pull)
        .isInstanceOf(Unavailable.class)
        .hasMessageContaining("asks to wait");
    assertThat(proxy.requests(GET_MANIFEST)).hasSize(1);
  }

  @Test
  void aRegistryThatStaysDownIsUnavailableAndItsMessageIsSanitised() {
    proxy.on(GET_MANIFEST, ALWAYS, it -> it.answer(503, "<h1>Down\u001b for\nrepair</h1>"));
    assertThatThrownBy(() -> faulty().findManifest("v1"))
        .isInstanceOf(Unavailable.class)
        .hasMessageEndingWith("answered 503 (Down for repair). Gave up after 6 attempts");
  }

  @Test
  void anUploadThatTheRegistryForgotStartsOverAndCountsOnce() {
    proxy.on(PUT_BLOB, 3, it -> it.answer(404, "BLOB_UPLOAD_UNKNOWN"));
    assertPushArrivesWhole();
    run.progress.transferred.set(0);
    proxy.on(PUT_BLOB, 1, it -> it.answer(416, ""));
    run.copier().copy(image, run.open(proxy.address() + name + "-again"));
    assertThat(run.progress.transferred)
        .hasValue(image.manifest().blobs().stream().mapToLong(Descriptor::size).sum());
  }

  @Test
  void aBlobWhoseAnswerWasLostIsNotSentAgain() {
    proxy.on(PUT_BLOB, ALWAYS, it -> it.ask());
    assertPushArrivesWhole();
    assertThat(proxy.requests(PUT_BLOB)).hasSize(image.manifest().blobs().size());
  }

  @Test
  void anUploadThatTheServerStopsReadingStartsOver() {
    run.idleTimeout = Duration.ofSeconds(2);
    image =
        new TestImage(Platform.current(), List.of(TestImage.layer(1, 16 << 20)))
            .putIn(image.store());
    String layer = PUT_BLOB + ".*" + image.manifest().layers().get(0).digest().hex();
    proxy.on(layer, 1, FaultyProxy.Exchange::stall);
    assertPushArrivesWhole();
    assertThat(proxy.requests(layer)).hasSize(2);
  }

  @Test
  void aDownloadCutMidBodyResumes() throws IOException {
    Descriptor layer = seed().layers().get(0);
    proxy.on(GET_BLOB, 1, it -> it.passAllBut(1000));
    assertThat(Digest.of(download(layer))).isEqualTo(layer.digest());
    assertThat(proxy.requests(GET_BLOB))
        .extracting(it -> it.header("Range"))
        .containsExactly("", "bytes=" + (layer.size() - 1000) + "-");
  }

  @Test
  void aCutDownloadSurvivesAServerThatIgnoresRanges() throws IOException {
    Descriptor layer = seed().layers().get(0);
    proxy.on(GET_BLOB, 1, it -> it.passAllBut(1000));
    proxy.on(GET_BLOB, ALWAYS, it -> it.without("Range").pass());
    assertThat(Digest.of(download(layer))).isEqualTo(layer.digest());
  }

  @Test
  void aCorruptLayerIsRefusedAndNotKept() {
    Descriptor layer = seed().layers().get(0);
    proxy.on(
        GET_BLOB + layer.digest(), ALWAYS, it -> it.answer(200, "x".repeat((int) layer.size())));
    assertThatThrownBy(this::pull)
        .isExactlyInstanceOf(Failure.class)
        .hasMessageContaining("is corrupt");
    assertThat(run.layout("pulled").hasBlob(layer)).isFalse();
  }

  @Test
  void aManifestThatDoesNotMatchItsDigestIsRefused() {
    String other = "{\"schemaVersion\": 2, \"manifests\": []}";
    Digest digest = image.manifest().digest();
    proxy.on(GET_MANIFEST, ALWAYS, it -> it.answer(200, other, "Docker-Content-Digest: " + digest));
    assertThatThrownBy(this::pull).hasMessageContaining("is corrupt");
    assertThatThrownBy(() -> faulty().manifest(digest)).hasMessageContaining("is corrupt");
  }

  @Test
  void aManifestOver4MbIsRefused() {
    proxy.on(GET_MANIFEST, ALWAYS, it -> it.answer(200, " ".repeat(5 << 20)));
    assertThatThrownBy(this::pull).isExactlyInstanceOf(Failure.class).hasMessageContaining("4 MB");
  }

  @Test
  void aStalledReplyEndsAfterOneMoreAttempt() {
    run.idleTimeout = Duration.ofSeconds(1);
    proxy.on(GET_MANIFEST, ALWAYS, FaultyProxy.Exchange::stall);
    assertThatThrownBy(this::pull).hasMessageEndingWith("stalled. Gave up after 2 attempts");
  }

  @Test
  void aRedirectLoopEnds() {
    proxy.on(GET_MANIFEST, ALWAYS, it -> it.answer(307, "", "Location: " + it.path()));
    assertThatThrownBy(this::pull).hasMessageContaining("redirected in a loop");
  }

  @Test
  void anImmutableTagRefusesANewImageAtOnceButNotARepeat() {
    seed();
    String refusal =
        "{\"errors\": [{\"code\": \"TAG_INVALID\", \"message\": \"it is immutable\"}]}";
    proxy.on(PUT_TAG, ALWAYS, it -> it.answer(400, refusal));
    faulty().tag(image.manifest(), "v1");

    Manifest other = new TestImage(2).putIn(faulty()).manifest();
    assertThatThrownBy(() -> faulty().tag(other, "v1"))
        .hasMessageEndingWith("answered 400 (TAG_INVALID: it is immutable)");
    assertThat(proxy.requests(PUT_TAG)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void mixedFaultsLeaveAWholeImage(long seed) {
    List<FaultyProxy.Fault> faults =
        List.of(it -> it.answer(503, ""), it -> it.reset(), it -> it.ask(), it -> it.passAllBut(9));
    List<String> steps = List.of("HEAD", "POST", PUT_BLOB, "PUT .*/manifests/");
    Random random = new Random(seed);
    for (int i = 0; i < 5; i++) {
      proxy.on(
          steps.get(random.nextInt(steps.size())), 1, faults.get(random.nextInt(faults.size())));
    }
    assertPushArrivesWhole();
  }

  private Store faulty() {
    return run.open(proxy.address() + name);
  }

  private Manifest seed() {
    run.copier()
        .copy(image, run.open(registry.address() + name))
        .store()
        .tag(image.manifest(), "v1");
    return image.manifest();
  }

  private void pull() {
    Reference reference = Reference.parse(proxy.address() + name + ":v1");
    run.copier().copy(run.stores().resolve(reference, Platform.current()), run.layout("pulled"));
  }

  private byte[] download(Descriptor blob) throws IOException {
    try (InputStream stream = faulty().openBlob(blob)) {
      return stream.readAllBytes();
    }
  }

  private void assertPushArrivesWhole() {
    run.copier().copy(image, faulty()).store().tag(image.manifest(), "v1");

    String copy = "oci:" + run.home.resolve("copy") + ":v1";
    run.skopeo(
        "copy", "--src-tls-verify=false", "docker://" + registry.address() + name + ":v1", copy);
    assertThat(run.stores().manifest(Reference.parse(copy)).digest())
        .isEqualTo(image.manifest().digest());
  }
}
