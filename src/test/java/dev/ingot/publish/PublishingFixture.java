package dev.ingot.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageFinder;
import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.Digest;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Reference;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.Referrers;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.publish.gate.Admission;
import dev.ingot.publish.gate.ResultArtifact;
import dev.ingot.publish.gate.Results;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.report.format.JsonFormat;
import dev.ingot.rig.Shell;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A candidate in a directory, and ways to give it results and to publish it. */
abstract class PublishingFixture {
  static final TargetResult PASSED = Runs.run("host a 0 files=pass one=pass two=pass");
  static final TargetResult FAILED = Runs.run("host b 1 one=image");

  @TempDir Path directory;
  Invocation invocation;
  Store candidates;
  StoredImage image;
  final List<Path> given = new ArrayList<>();
  Set<String> ignored = Set.of();
  Optional<ChecksLabel> profile = Optional.empty();

  boolean unverified;

  @BeforeEach
  void storeACandidate() {
    invocation = Shell.invocation(Map.of("INGOT_HOME", directory.resolve("home").toString()));
    candidates = stores().open(at("candidates"));
    image = store("amd64");
    candidates.tag(image.manifest(), "latest");
  }

  @AfterEach
  void end() {
    invocation.close();
  }

  StoredImage store(String architecture) {
    ObjectNode config =
        Json.MAPPER.createObjectNode().put("os", "linux").put("architecture", architecture);
    config.putObject("rootfs").putArray("diff_ids");
    config.putObject("config").putObject("Labels").put(ChecksLabel.NAME, Runs.SUITE);
    Manifest manifest =
        Manifest.image(
            candidates.putBlob(MediaTypes.CONFIG, config.toString().getBytes(UTF_8)),
            List.of(),
            Map.of());
    candidates.putManifest(manifest);
    return stores().images(at("candidates").withDigest(manifest.digest())).get(0);
  }

  Reference publish(String from, String to) {
    return publish(at(from), at(to));
  }

  Reference publish(Reference from, Reference to) {
    Admission admission =
        new Admission(
            new ChecksSource(profile),
            new Results(invocation, given, Optional.empty()),
            Set.of(),
            ignored,
            unverified);
    ImageFinder finder =
        new ImageFinder(
            new Engines(invocation, EngineChoice.NONE), stores(), invocation.progress());
    return new Publisher(invocation, finder, admission, Optional.empty(), Compression.GZIP)
        .publish(from.toString(), to, List.of());
  }

  void assertGateClosed(String reason) {
    assertRefused(FailureKind.IMAGE, reason);
  }

  void assertStopped(String... words) {
    assertRefused(FailureKind.ENVIRONMENT, words);
  }

  void assertRefused(FailureKind fault, String... words) {
    Failure failure = catchThrowableOfType(Failure.class, () -> publish("candidates", "release"));
    assertThat(failure).hasMessageContainingAll(words);
    assertThat(failure.kind()).isEqualTo(fault);
    assertThat(directory.resolve("release")).doesNotExist();
  }

  Report report(TargetResult... runs) {
    return Runs.report(image.config().digest(), Runs.LABEL, runs);
  }

  static String json(Report report) {
    return new JsonFormat().render(report);
  }

  void give(String content) throws IOException {
    given.add(Files.writeString(Files.createTempFile(directory, "result", ".json"), content));
  }

  void attach(StoredImage subject, Report report) {
    new Attacher(invocation, subject, Optional.empty()).attach(report);
  }

  Digest attach(Artifact.Part part) {
    Manifest manifest =
        new Artifact(ResultArtifact.TYPE, Map.of(), List.of(part))
            .putIn(candidates, image.manifest());
    new Referrers(candidates, image.manifest().digest())
        .add(List.of(manifest), invocation.progress()::warn);
    return manifest.digest();
  }

  List<AttachedArtifact> attachedAt(String name) {
    return AttachedArtifact.to(image.manifest(), stores().open(at(name)));
  }

  List<String> typesAt(String name) {
    return attachedAt(name).stream().map(it -> it.manifest().artifactType()).toList();
  }

  String waiver() {
    AttachedArtifact waiver =
        attachedAt("release").stream()
            .filter(it -> it.is(Admission.WAIVER))
            .findAny()
            .orElseThrow();
    return new String(waiver.read(waiver.manifest().layers().get(0)), UTF_8);
  }

  Stores stores() {
    return new Stores(invocation, ConnectionOptions.DEFAULT);
  }

  Reference at(String name) {
    return LayoutReference.of(directory.resolve(name));
  }
}
