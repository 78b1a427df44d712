package dev.ingot.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.engine.Engine;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.layer.LayerDigests;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.CountingRelay;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.system.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Publishing from an engine leaves alone the layers that the destination has. */
class ExistingLayersIT {

  @TempDir Path directory;
  @RegisterExtension final TestRun run = new TestRun();
  @AutoClose private final RegistryRig registry = RegistryRig.plain();

  private final byte[] shared = TestImage.layer(new Random().nextLong(), 300_000);

  /** Ingot would compress the layer to other bytes, so the same blob proves that it did not. */
  @OnBothEngines
  void aLayerThatAnotherToolPushedIsReadOnceAndNeverSent(EngineRig engine) throws IOException {
    Store release = run.open(registry.address() + "/app");
    Descriptor blob = release.putBlob(MediaTypes.GZIP_LAYER, otherGzip(shared));
    release.tag(
        new TestImage(Platform.current(), List.of(shared)).putIn(release, List.of(blob)).manifest(),
        "v1");
    try (CountingRelay relay = new CountingRelay(registry.address())) {
      assertThat(publish(engine, 2, relay.address()).manifest().layers()).startsWith(blob);
      assertThat(relay.take()).isBetween(300_000L, 400_000L);

      assertThat(publish(engine, 3, relay.address()).manifest().layers()).startsWith(blob);
      assertThat(relay.take()).isLessThan(100_000L);
    }
  }

  @Test
  void aBlobThatAnImageThereOnlyClaimsToBeTheLayerIsNotPublished() throws IOException {
    Store release = run.open(registry.address() + "/app");
    Descriptor forged = release.putBlob(MediaTypes.GZIP_LAYER, otherGzip(TestImage.layer(7, 100)));
    release.tag(
        new TestImage(Platform.current(), List.of(shared))
            .putIn(release, List.of(forged))
            .manifest(),
        "v1");

    StoredImage published = publish(EngineRig.podman(), 2, registry.address());

    assertThat(published.manifest().layers()).doesNotContain(forged);
    LayerDigests.require(published, run.progress);
  }

  @Test
  void aRememberedLayerThatWasDeletedSinceIsSentAgain() throws IOException {
    Descriptor blob = publish(EngineRig.podman(), 2, registry.address()).manifest().layers().get(0);
    Shell.output(
        "curl",
        "-fsS",
        "--noproxy",
        "*",
        "-XDELETE",
        registry.address() + "/v2/app/blobs/" + blob.digest());

    assertThat(publish(EngineRig.podman(), 3, registry.address()).store().hasBlob(blob)).isTrue();
  }

  private StoredImage publish(EngineRig rig, int version, String address) {
    StoredImage source =
        new TestImage(Platform.current(), List.of(shared, TestImage.layer(version, 100)))
            .putIn(run.layout("source"));
    try (Invocation invocation = rig.invocation()) {
      Engine engine = new Engines(invocation, rig.choice()).require("this test");
      engine.tag(new ImageTransfer(invocation, engine).ensure(source).id(), "localhost/existing:1");
    }
    String published =
        Ingot.in(directory)
            .on(rig)
            .run("publish", "localhost/existing:1", address + "/app:v" + version, "--unverified")
            .reference();
    StoredImage image =
        run.stores()
            .resolve(
                Reference.parse(published.replace(address, registry.address())),
                Platform.current());
    assertThat(image.configDigest()).isEqualTo(source.configDigest());
    return image;
  }

  private static byte[] otherGzip(byte[] tar) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(tar);
    }
    return bytes.toByteArray();
  }
}
