package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.rig.RegistryRig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RegistryIT {
  private static RegistryRig registry;

  @RegisterExtension final TestRun run = new TestRun();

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

  @Test
  void anIndexArrivesWholeAndUnchanged() {
    Store layout = run.layout("source");
    Manifest index =
        TestImage.indexOf(
            Stream.of("linux/amd64", "linux/arm64")
                .map(it -> TestImage.of(it).putIn(layout))
                .toList());
    Store remote = repository("index");

    run.copier().copy(layout, index, remote);
    assertThat(remote.findManifest("v1")).isEmpty();
    remote.tag(index, "v1");

    String back = "oci:" + run.home.resolve("back") + ":v1";
    run.skopeo(
        "copy", "--all", "--src-tls-verify=false", "docker://" + remote.reference() + ":v1", back);
    assertThat(run.skopeo("inspect", "--raw", back).getBytes(UTF_8)).isEqualTo(index.bytes());
    assertThat(run.stores().images(Reference.parse(back))).hasSize(2);
  }

  @Test
  void aDockerManifestKeepsItsDigestFromOneRepositoryToAnother() {
    Store layout = run.layout("source");
    layout.tag(new TestImage(1).putIn(layout).manifest(), "v1");
    String source = registry.address() + "/docker-source:v1";
    run.skopeo(
        "copy",
        "-f",
        "v2s2",
        "--dest-tls-verify=false",
        layout.reference() + ":v1",
        "docker://" + source);

    StoredImage image = run.stores().resolve(Reference.parse(source), Platform.current());
    Reference copy = run.copier().copy(image, repository("docker-copy")).reference();

    assertThat(image.manifest().mediaType()).isEqualTo(MediaTypes.DOCKER_MANIFEST);
    assertThat(run.skopeo("inspect", "--raw", "--tls-verify=false", "docker://" + copy))
        .isEqualTo(run.skopeo("inspect", "--raw", "--tls-verify=false", "docker://" + source));
  }

  @Test
  void aPromotionWithinOneRegistryMovesNoBytes() {
    StoredImage candidate = new TestImage(2).putIn(repository("candidates"));

    StoredImage release = run.copier().copy(candidate, repository("release"));

    assertThat(run.progress.transferred).hasValue(0);
    assertThat(candidate.manifest().blobs()).allMatch(release.store()::hasBlob);
  }

  @Test
  void aSecondCopyMovesOnlyWhatIsNew() {
    Store layout = run.layout("source");
    TestImage first = new TestImage(3);
    run.copier().copy(first.putIn(layout), repository("again"));
    StoredImage second =
        new TestImage(Platform.current(), List.of(first.tars.get(0), TestImage.layer(4, 10)))
            .putIn(layout);
    run.progress.transferred.set(0);

    run.copier().copy(second, repository("again"));

    Manifest manifest = second.manifest();
    assertThat(run.progress.transferred)
        .hasValue(manifest.config().size() + manifest.layers().get(1).size());
  }

  @Test
  void anEmptyBlobIsCopied() throws IOException {
    Store remote = repository("empty");
    try (var stream = remote.openBlob(remote.putBlob("text/plain", new byte[0]))) {
      assertThat(stream.readAllBytes()).isEmpty();
    }
  }

  @Test
  void aTagIsResolvedOncePerRun() {
    Store remote = repository("moving");
    Reference tag = remote.reference().withTag("latest");
    Manifest first = new TestImage(5).putIn(remote).manifest();
    remote.tag(first, "latest");
    Stores stores = run.stores();
    stores.manifest(tag);

    remote.tag(new TestImage(6).putIn(remote).manifest(), "latest");

    assertThat(stores.resolve(tag, Platform.current()).manifest().digest())
        .isEqualTo(first.digest());
    assertThat(run.stores().manifest(tag).digest()).isNotEqualTo(first.digest());
  }

  @Test
  void aMissingImageIsUnavailable() {
    assertThatThrownBy(() -> run.stores().manifest(Reference.parse(registry.address() + "/no:v1")))
        .isInstanceOf(Unavailable.class)
        .hasMessage(registry.address() + "/no:v1 was not found");
  }

  @Test
  void aRefusedConnectionIsUnavailableWithNoSecondAttempt() throws IOException {
    int port;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    assertThatThrownBy(() -> run.stores().manifest(Reference.parse("127.0.0.1:" + port + "/app")))
        .isInstanceOf(Unavailable.class)
        .hasMessageContaining("Connection refused")
        .hasMessageNotContaining("attempts");
  }

  private Store repository(String name) {
    return run.open(registry.address() + "/" + name);
  }
}
