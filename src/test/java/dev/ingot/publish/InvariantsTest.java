package dev.ingot.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.report.LocalResults;
import dev.ingot.report.Report;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.RecordingProgress;
import dev.ingot.rig.Shell;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of the gate, as the publishing guide states them. */
class InvariantsTest extends PublishingFixture {
  @Test
  void aFailureOfTheImagesOwnChecksStandsUnderAnyProfile() {
    profile = Optional.of(Runs.COMPANY);
    attach(image, Runs.report(image.configDigest(), Runs.COMPANY, PASSED));
    attach(image, report(FAILED));
    attach(image, Runs.report(image.configDigest(), Runs.COMPANY, Runs.run("host b 2 one=pass")));
    assertGateClosed("among the image's own checks, one failed on host (b)");

    attach(image, report(Runs.run("host b 3 one=pass")));
    publish("candidates", "release");
    assertThat(warnings()).contains("requires the hardware stage, but --profile does not");
  }

  @Test
  void aFailureUnderAnotherProfileIsNamed() {
    attach(image, report(PASSED));
    publish("candidates", "release");
    assertThat(warnings()).isEmpty();

    attach(image, Runs.report(image.configDigest(), Runs.COMPANY, FAILED));
    publish("candidates", "release");
    assertThat(warnings()).contains("one failed on host (b)");
  }

  @Test
  void anErrorIsNamedUnlessAPassFollowedIt() {
    attach(image, report(PASSED, Runs.run("host a -5 one=error")));
    publish("candidates", "release");
    assertThat(warnings()).isEmpty();

    attach(image, report(Runs.run("host a 5 one=error two=host")));
    publish("candidates", "release");
    assertThat(warnings()).contains("one ended in an error on host (a)", "two failed on host (a)");
  }

  @Test
  void aVerifiedConfigWithAnotherImagesLayersIsRefused() {
    StoredImage real = verifiedWithLayers();
    StoredImage mixed =
        new TestImage(1).putIn(candidates, new TestImage(2).putIn(candidates).manifest().layers());
    candidates.tag(mixed.manifest(), "latest");
    assertStopped("is not the one that its config names");

    StoredImage unpacked =
        new TestImage(1)
            .putIn(
                candidates,
                new TestImage(1)
                    .tars.stream()
                        .map(tar -> candidates.putBlob(MediaTypes.GZIP_LAYER, tar))
                        .toList());
    candidates.tag(unpacked.manifest(), "latest");
    assertThat(publish("candidates", "release").digest()).contains(unpacked.manifest().digest());

    candidates.tag(real.manifest(), "latest");
    publish("candidates", "release");
    RecordingProgress progress = (RecordingProgress) invocation.progress();
    progress.transferred.set(0);
    publish("candidates", "release");
    assertThat(progress.transferred).as("bytes read of a verified manifest").hasValue(0);
  }

  @Test
  void aDamagedBlobOfTheRightSizeAtTheDestinationIsReplaced() throws IOException {
    Descriptor layer = verifiedWithLayers().manifest().layers().get(0);
    publish("candidates", "release");
    Path blob = directory.resolve("release/blobs/sha256").resolve(layer.digest().hex());
    Files.write(blob, new byte[(int) layer.size()]);

    publish("candidates", "release");

    assertThat(Digest.of(Files.readAllBytes(blob))).isEqualTo(layer.digest());
  }

  @Test
  void aLayoutThatLostItsIndexDoesNotLoseItsFailures() throws IOException {
    give(json(report(PASSED)));
    attach(image, report(FAILED));
    Files.delete(directory.resolve("candidates/index.json"));

    assertThatThrownBy(() -> publish(image.reference(), at("release")))
        .hasMessageContaining("no index.json");
  }

  @Test
  void aFailureThatCouldNotBeSavedStopsTheGate() {
    attach(image, report(PASSED));
    Invocation stopped = Shell.invocation(Map.of());
    stopped.close(); // It writes no more files.
    LocalResults local = new LocalResults(invocation.environment());
    local.save(report(PASSED), invocation.cleanup());
    assertThatThrownBy(() -> local.save(report(PASSED), stopped.cleanup()))
        .isInstanceOf(Failure.class);
    publish("candidates", "earlier");

    assertThatThrownBy(() -> local.save(report(FAILED), stopped.cleanup()))
        .isInstanceOf(Failure.class);

    assertStopped("cannot read a result", "verify again");
  }

  /** The rules of the publishing guide, against a model that only replays what happened. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void theInvariantsHoldInRandomHistories(long seed) throws IOException {
    Random random = new Random(seed);
    List<StoredImage> images = List.of(image, store("arm64"));
    List<ChecksLabel> suites = List.of(Runs.LABEL, Runs.COMPANY);
    List<String> outcomes =
        List.of("pass", "pass", "pass", "pass", "pass", "pass", "image", "error", "host", "skip");
    Set<String> proven = new HashSet<>();
    Set<String> failed = new HashSet<>();
    Set<String> doubted = new HashSet<>();
    Set<String> verdicts = new HashSet<>();
    int tagged = 0;
    for (int minute = 0; minute < 50; minute++) {
      int which = random.nextInt(2);
      int suite = random.nextInt(2);
      String machine = random.nextBoolean() ? "a" : "b";
      String outcome = outcomes.get(random.nextInt(outcomes.size()));
      String key = "%d%d%s".formatted(which, suite, machine);
      Report report =
          Runs.report(
              images.get(which).configDigest(),
              suites.get(suite),
              Runs.run(
                  "host %s %d files=%s one=pass two=pass".formatted(machine, minute, outcome)));
      switch (random.nextInt(3)) {
        case 0 -> attach(images.get(which), report);
        case 1 -> give(json(report));
        default -> new LocalResults(invocation.environment()).save(report, invocation.cleanup());
      }
      switch (outcome) {
        case "pass" -> {
          proven.add(key.substring(0, 2));
          failed.remove(key);
          doubted.remove(key);
        }
        case "image" -> failed.add(key);
        case "error", "host" -> doubted.add(key);
        default -> {}
      }
      if (random.nextInt(3) == 0) {
        tagged = 1 - tagged;
        candidates.tag(images.get(tagged).manifest(), "latest");
      }
      int used = random.nextInt(2);
      profile = used == 0 ? Optional.empty() : Optional.of(Runs.COMPANY);
      boolean unreadable = random.nextInt(5) == 0;
      String home = "home/state/results/" + images.get(tagged).configDigest().hex() + "/lost.json";
      Path broken = directory.resolve(random.nextBoolean() ? home : "candidates/index.json");
      Path aside = directory.resolve("aside");
      if (unreadable) {
        if (Files.exists(broken)) {
          Files.move(broken, aside);
        }
        Fixtures.write(broken, "{");
      }
      ((RecordingProgress) invocation.progress()).warnings.clear();
      Optional<Manifest> before = stores().open(at("release")).findManifest("latest");

      Failure refusal = catchThrowableOfType(Failure.class, () -> publish("candidates", "release"));

      String asked = "" + tagged + used;
      boolean open = proven.contains(asked) && !has(failed, asked) && !has(failed, tagged + "0");
      String verdict = refusal == null ? "published" : refusal.kind().name();
      verdicts.add(verdict);
      assertThat(verdict)
          .as("minute %d: %s", minute, refusal)
          .isEqualTo(unreadable ? "ENVIRONMENT" : open ? "published" : "IMAGE");
      assertThat(stores().open(at("release")).findManifest("latest").map(Manifest::digest))
          .isEqualTo(
              (refusal == null ? Optional.of(images.get(tagged).manifest()) : before)
                  .map(Manifest::digest));
      if (refusal == null) {
        assertThat(warnings().contains("found a fault")).isEqualTo(has(failed, tagged + "1"));
        assertThat(warnings().contains("did not pass")).isEqualTo(has(doubted, asked));
      }
      if (unreadable) {
        Files.delete(broken);
        if (Files.exists(aside)) {
          Files.move(aside, broken);
        }
      }
    }
    assertThat(verdicts).hasSize(3);
  }

  private static boolean has(Set<String> keys, String prefix) {
    return keys.stream().anyMatch(key -> key.startsWith(prefix));
  }

  private StoredImage verifiedWithLayers() {
    StoredImage real = new TestImage(1).putIn(candidates);
    candidates.tag(real.manifest(), "latest");
    profile = Optional.of(Runs.LABEL);
    Report.Image identity =
        new Report.Image("image", real.manifest().digest(), real.configDigest());
    new LocalResults(invocation.environment())
        .save(Report.of(identity, Runs.LABEL, List.of(PASSED), Set.of()), invocation.cleanup());
    return real;
  }

  private String warnings() {
    return String.join("\n", ((RecordingProgress) invocation.progress()).warnings);
  }
}
