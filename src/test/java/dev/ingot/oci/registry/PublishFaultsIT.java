package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.FaultyProxy.ALWAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.check.Finding;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageFinder;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.Referrers;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.profile.ProfileLoader;
import dev.ingot.publish.Attacher;
import dev.ingot.publish.Publisher;
import dev.ingot.publish.gate.Admission;
import dev.ingot.publish.gate.Results;
import dev.ingot.report.CheckResult;
import dev.ingot.report.LocalResults;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to {@code publish}, a tag names the old image or the whole new one. */
class PublishFaultsIT {

  private static final List<String> TAGS = List.of("stable", "v2");
  private static final String PROFILE =
      "{version: 1, name: p, checks: {a: {type: command, run: 'true'}}}";

  private static RegistryRig registry;

  @RegisterExtension final TestRun run = new TestRun();
  private final String name = "/" + UUID.randomUUID();
  private FaultyProxy hosted;
  private FaultyProxy proxy;
  private ChecksLabel label;
  private Manifest old;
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

  private void releaseAnOldImageAndVerifyANewOne(HostedRegistry personality) throws IOException {
    hosted = personality.inFrontOf(registry.address());
    proxy = new FaultyProxy(hosted.address());
    run.write(".docker/config.json", HostedRegistry.logIn(hosted, proxy));
    old = TestImage.of("linux/arm64").putIn(direct("")).manifest();
    direct("").tag(old, "stable");
    image =
        new TestImage(
                Platform.current(), List.of(TestImage.layer(1, 4000), TestImage.layer(2, 100)))
            .putIn(direct("-candidates"));
    String profile = run.write("p.yaml", PROFILE).toString();
    label = new ProfileLoader(run.progress::warn).checks(profile, Map.of());
    attach("good", Finding.pass("as it should be"));
  }

  @AfterEach
  void stopProxy() throws IOException {
    proxy.close();
    hosted.close();
  }

  /** More with {@code INGOT_TEST_SEEDS=200}. */
  static Stream<Arguments> seeds() {
    long count = Long.parseLong(System.getenv().getOrDefault("INGOT_TEST_SEEDS", "3"));
    HostedRegistry[] all = HostedRegistry.values();
    return LongStream.range(0, count * all.length)
        .mapToObj(seed -> Arguments.of(all[(int) (seed / count)], seed));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void mixedFaultsNeverLeaveAPartialReleaseAndAnotherRunFinishesIt(
      HostedRegistry personality, long seed) throws IOException {
    releaseAnOldImageAndVerifyANewOne(personality);
    misbehave(seed);
    try {
      publish(proxy.address());
      assertThat(taggedImages()).containsOnly(image.manifest().digest());
    } catch (Failure e) {
      assertThat(e.kind()).as(e.getMessage()).isEqualTo(FailureKind.ENVIRONMENT);
    }
    assertNotPartial();

    publish(hosted.address());

    assertFinished();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void mixedFaultsNeverHideAFailure(HostedRegistry personality, long seed) throws IOException {
    releaseAnOldImageAndVerifyANewOne(personality);
    // With a pass of its own, this machine would open the gate if it saw no attachment at all.
    new LocalResults(run.invocation().environment())
        .save(report("here", Finding.pass("as it should be")), run.invocation().cleanup());
    attach("bad", Finding.fail("broken"));
    misbehave(seed);

    assertThatThrownBy(() -> publish(proxy.address())).isInstanceOf(Failure.class);

    assertThat(taggedImages()).containsExactly(old.digest());
  }

  @ParameterizedTest
  @ValueSource(strings = {"PUT .*/uploads/", "PUT .*/manifests/sha256-", "PUT .*/manifests/stable"})
  void afterKill9TheSameCommandFinishesTheJob(String step) throws IOException {
    releaseAnOldImageAndVerifyANewOne(HostedRegistry.DISTRIBUTION);
    String[] command = {
      "publish",
      proxy.address() + name + "-candidates@" + image.manifest().digest(),
      proxy.address() + name,
      "--profile=p.yaml",
      "--tag=stable",
      "--tag=v2"
    };
    Ingot ingot = Ingot.in(run.home);
    CompletableFuture<Process> victim = new CompletableFuture<>();
    proxy.on("POST .*mount=", ALWAYS, it -> it.answer(202, ""));
    proxy.on(
        step,
        1,
        it -> {
          it.ask();
          victim.join().destroyForcibly().waitFor();
        });
    try (Ingot.Running running = ingot.start(command)) {
      victim.complete(running.process());
      running.await().expect(137);
    }
    assertNotPartial();

    ingot.run(command).expect(0);

    assertFinished();
  }

  /** Some seeds are mild enough to recover from, and others are not. */
  private void misbehave(long seed) {
    List<FaultyProxy.Fault> faults =
        List.of(
            it -> it.answer(408, ""),
            it -> it.answer(429, "", "Retry-After: 0"),
            it -> it.answer(500, "<html>"),
            it -> it.answer(503, ""),
            it -> it.answer(401, ""),
            it -> it.answer(403, ""),
            it -> it.answer(403, "rate limit exceeded"),
            it -> it.answer(307, "", "Location: http://" + hosted.address() + it.path()),
            it -> it.reset(),
            it -> it.ask(),
            it -> it.passAllBut(9),
            it -> {
              it.ask();
              it.answer(502, "");
            },
            it -> it.answer(it.line.startsWith("PUT") ? 404 : 504, ""));
    Random random = new Random(seed);
    int percent = 10 + (int) (seed % 8) * 10;
    if (seed % 2 == 0) {
      proxy.on("POST .*mount=", ALWAYS, it -> it.answer(202, ""));
    }
    proxy.on(
        ".",
        ALWAYS,
        it ->
            (random.nextInt(100) < percent
                    ? faults.get(random.nextInt(faults.size()))
                    : (FaultyProxy.Fault) FaultyProxy.Exchange::pass)
                .apply(it));
  }

  private void publish(String address) {
    Invocation invocation = run.invocation();
    Stores stores = run.stores();
    Reference source =
        Reference.parse(address + name + "-candidates").withDigest(image.manifest().digest());
    Admission admission =
        new Admission(
            new ChecksSource(Optional.of(label)),
            new Results(invocation, List.of(), Optional.empty()),
            Set.of(),
            Set.of(),
            false);
    new Publisher(
            invocation,
            new ImageFinder(
                new Engines(invocation, EngineChoice.NONE), stores, invocation.progress()),
            admission,
            Optional.empty(),
            Compression.GZIP)
        .publish(source.toString(), Reference.parse(address + name), TAGS);
  }

  private void attach(String machine, Finding finding) {
    new Attacher(run.invocation(), image, Optional.empty()).attach(report(machine, finding));
  }

  private Report report(String machine, Finding finding) {
    CheckResult check =
        CheckResult.of("a", label.suite().checks().get("a"), finding, Duration.ZERO);
    TargetResult result = TargetResult.of("container", machine, Instant.now(), List.of(check));
    Report.Image identity = new Report.Image("new", null, image.config().digest());
    return Report.of(identity, label, List.of(result), Set.of());
  }

  private List<Digest> taggedImages() {
    return TAGS.stream()
        .flatMap(tag -> direct("").findManifest(tag).stream())
        .map(Manifest::digest)
        .toList();
  }

  private void assertNotPartial() {
    List<Digest> tagged = taggedImages();
    assertThat(tagged).isNotEmpty().isSubsetOf(old.digest(), image.manifest().digest());
    if (tagged.contains(image.manifest().digest())) {
      Store release = direct("");
      List<Manifest> referrers = new Referrers(release, image.manifest().digest()).list();
      assertThat(referrers).hasSize(1);
      Stream.of(image.manifest(), referrers.get(0))
          .flatMap(manifest -> manifest.blobs().stream())
          .forEach(
              blob ->
                  assertThat(Digest.of(release.readBlob(blob, "a blob"))).isEqualTo(blob.digest()));
    }
  }

  private void assertFinished() {
    assertThat(taggedImages())
        .containsExactly(image.manifest().digest(), image.manifest().digest());
    assertNotPartial();
    // What other tools read: the API, or else the shared index.
    Digest subject = image.manifest().digest();
    assertThat(
            direct("")
                .findReferrers(subject)
                .orElseGet(
                    () ->
                        direct("").findManifest("sha256-" + subject.hex()).orElseThrow().entries()))
        .hasSize(1);
  }

  private Store direct(String suffix) {
    return run.open(hosted.address() + name + suffix);
  }
}
