package dev.ingot.oci.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.http.ConnectionOptions;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LayoutStoreTest {
  @RegisterExtension final TestRun run = new TestRun();

  @Test
  void withNoTagTheOnlyImageIsMeantOrElseLatest() {
    Store store = run.layout("my images");
    Manifest first = TestImage.of("linux/amd64").putIn(store).manifest();
    Manifest second = TestImage.of("linux/arm64").putIn(store).manifest();
    assertThat(store.findDefaultManifest()).isEmpty();

    store.tag(first, "a");
    store.tag(first, "b");
    assertThat(store.findDefaultManifest().map(Manifest::digest)).contains(first.digest());

    store.tag(second, "b");
    assertThatThrownBy(store::findDefaultManifest)
        .hasMessageContainingAll("several images", "a, b");

    store.tag(second, "latest");
    assertThat(store.findDefaultManifest().map(Manifest::digest)).contains(second.digest());
  }

  @Test
  void anIndexIsResolvedToThePlatformAndItsAttestationsAreNoImages() {
    Store store = run.layout("index");
    List<StoredImage> images =
        Stream.of("linux/amd64/v3", "linux/amd64", "linux/arm64/v8")
            .map(it -> TestImage.of(it).putIn(store))
            .toList();
    StoredImage attestation =
        TestImage.of("unknown/unknown")
            .putIn(store, List.of(store.putBlob(MediaTypes.ATTESTATION, new byte[1])));
    Manifest index =
        TestImage.indexOf(Stream.concat(images.stream(), Stream.of(attestation)).toList());
    store.tag(index, "v1");
    Reference tag = store.reference().withTag("v1");

    StoredImage chosen = run.stores().resolve(tag, Platform.parse("linux/x86_64"));
    assertThat(chosen.reference()).isEqualTo(images.get(1).reference());

    assertThat(run.stores().resolve(tag, Platform.parse("linux/aarch64")).reference())
        .isEqualTo(images.get(2).reference());
    assertThat(run.stores().images(tag)).hasSize(3);
    assertThatThrownBy(() -> run.stores().resolve(tag, Platform.parse("linux/s390x")))
        .isInstanceOf(Unavailable.class)
        .hasMessageEndingWith("only for linux/amd64/v3, linux/amd64, linux/arm64");
  }

  @Test
  void anImageForAnotherPlatformIsNotTakenSilently() {
    Reference image = TestImage.of("linux/arm64").putIn(run.layout("one")).reference();
    assertThatThrownBy(() -> run.stores().resolve(image, Platform.parse("linux/amd64")))
        .hasMessageEndingWith("has no image for linux/amd64, only for linux/arm64");
  }

  @Test
  void anIndexNestedTooDeeplyIsRefused() {
    Store store = run.layout("deep");
    Manifest top = Manifest.index(List.of());
    for (int i = 0; i < 10; i++) {
      store.putManifest(top);
      top = Manifest.index(List.of(top.descriptor(), top.descriptor()));
    }
    store.tag(top, "v1");
    assertThatThrownBy(() -> run.stores().images(store.reference()))
        .hasMessageContaining("8 levels");
  }

  @Test
  void aDirectoryWithOtherContentIsLeftAlone() throws IOException {
    run.write("documents/letter.txt", "Dear");
    assertThatThrownBy(() -> new TestImage(1).putIn(run.layout("documents")))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("not an OCI layout");
    assertThat(run.home.resolve("documents").toFile().list()).containsExactly("letter.txt");
  }

  @Test
  void readingAMissingDirectoryDoesNotMakeIt() {
    assertThatThrownBy(() -> run.stores().manifest(run.layout("none").reference()))
        .isInstanceOf(Unavailable.class);
    assertThat(run.home.resolve("none")).doesNotExist();
  }

  @Test
  void contentThatDoesNotFitItsDescriptorIsNotStored() {
    Store store = run.layout("blobs");
    Descriptor blob = Descriptor.of("text/plain", new byte[] {1, 2});
    for (byte[] wrong : List.of(new byte[] {1}, new byte[] {1, 3}, new byte[] {1, 2, 3})) {
      assertThatThrownBy(() -> store.putBlob(blob, () -> new ByteArrayInputStream(wrong)))
          .hasMessageContaining("is corrupt");
    }
    assertThat(run.home.resolve("blobs/blobs/sha256")).isEmptyDirectory();
  }

  @Test
  void skippedBytesAreVerifiedToo() throws IOException {
    Store store = run.layout("blobs");
    Descriptor blob = store.putBlob("text/plain", new byte[] {'a', 'b', 'c'});
    try (InputStream intact = store.openBlob(blob)) {
      intact.skipNBytes(2);
      assertThat(intact.readAllBytes()).containsExactly('c');
    }

    run.write("blobs/blobs/sha256/" + blob.digest().hex(), "xbc");
    try (InputStream corrupt = store.openBlob(blob)) {
      assertThatThrownBy(() -> corrupt.skipNBytes(3)).hasMessageContaining("is corrupt");
    }
  }

  @Test
  void whatOtherToolsWroteInTheIndexIsKept() throws IOException {
    run.write("shared/oci-layout", "{\"imageLayoutVersion\":\"1.0.0\"}");
    String entry =
        "{\"digest\":\"%s\",\"size\":1,\"artifactType\":\"x\"}".formatted(Digest.of(new byte[1]));
    var index =
        run.write(
            "shared/index.json", "{\"schemaVersion\":2,\"own\":1,\"manifests\":[" + entry + "]}");
    run.layout("shared").tag(Manifest.index(List.of()), "v1");
    assertThat(Files.readString(index)).contains(entry, "\"own\":1", "\"v1\"");
  }

  @Test
  void noTagMovesOnceTheRunIsStopping() throws InterruptedException {
    Invocation invocation = run.invocation();
    Store store =
        new Stores(invocation, ConnectionOptions.DEFAULT).open(run.layout("stop").reference());
    Manifest manifest =
        Manifest.image(store.putBlob("text/plain", new byte[1]), List.of(), Map.of());
    store.putManifest(manifest);
    Thread signal = new Thread(invocation::close);
    signal.start();
    signal.join();

    assertThatThrownBy(() -> store.tag(manifest, "v1")).hasMessage("interrupted");
    assertThat(store.findManifest("v1")).isEmpty();
  }
}
