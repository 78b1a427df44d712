package dev.ingot.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.Digest;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Reference;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.RecordingProgress;
import dev.ingot.rig.RegistryRig;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageTransferIT {
  @TempDir Path directory;
  @AutoClose private Invocation invocation;
  private Engine engine;
  private ImageTransfer images;
  private Stores stores;

  private void connect(EngineRig rig) {
    invocation = rig.invocation();
    engine = new Engines(invocation, rig.choice()).require("this test");
    images = new ImageTransfer(invocation, engine);
    stores = new Stores(invocation, ConnectionOptions.DEFAULT);
  }

  /** A small image that the engine built, exported to a directory, and no longer has. */
  private StoredImage exported(String... buildOptions) throws IOException {
    Path context = Files.createDirectory(directory.resolve("context"));
    Files.writeString(context.resolve("Dockerfile"), "FROM scratch\nCOPY id /\nLABEL a=é\n");
    Files.writeString(context.resolve("id"), UUID.randomUUID().toString());
    String name = "localhost/small:1";
    Command build = engine.buildCommand().with(buildOptions).with("-t", name, context.toString());
    invocation.processes().run(build).orFail("build");
    EngineImage built = engine.inspect(name).orElseThrow();

    StoredImage stored =
        images.export(
            built,
            stores.open(LayoutReference.of(directory.resolve("o"))),
            ExportOptions.with(Compression.GZIP));

    assertThat(Digest.of(stored.config().bytes())).isEqualTo(built.configDigest());
    engine.removeTag(name);
    assertThat(engine.inspect(built.id())).isEmpty();
    return stored;
  }

  @OnBothEngines
  void anImageKeepsItsConfigWhenExportedAndLoaded(EngineRig rig) throws IOException {
    connect(rig);
    StoredImage stored = exported();

    EngineImage loaded = images.ensure(stored);
    StoredImage again = images.export(loaded, stored.store(), ExportOptions.with(Compression.GZIP));

    assertThat(loaded.labels()).containsEntry("a", "é");
    assertThat(again.config().bytes()).isEqualTo(stored.config().bytes());
  }

  @Test
  void podmanKeepsTheConfigOfAnImageInDockersFormatToo() throws IOException {
    connect(EngineRig.podman());
    StoredImage stored = exported("--format=docker");

    assertThat(images.ensure(stored).configDigest()).isEqualTo(stored.config().digest());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void podmanSavesUncompressedLayersHoweverTheyWerePulled(String pulledAs) throws IOException {
    EngineRig rig = EngineRig.podman();
    connect(rig);
    String id = images.ensure(exported()).id();
    String layout = "oci:" + directory.resolve("pushed") + ":1";
    rig.cli("push", "--compression-format=" + pulledAs, id, layout);
    rig.cli("rmi", id);
    EngineImage pulled = engine.inspect(rig.cli("pull", "--quiet", layout).strip()).orElseThrow();
    Compression other = pulledAs.equals("gzip") ? Compression.ZSTD : Compression.GZIP;

    StoredImage stored =
        images.export(
            pulled,
            stores.open(LayoutReference.of(directory.resolve("o"))),
            ExportOptions.with(other));

    assertThat(stored.manifest().layers().get(0).mediaType()).endsWith(Text.enumName(other));
  }

  @OnBothEngines
  void movesNothingWhenTheEngineHasTheImage(EngineRig rig) throws IOException {
    connect(rig);
    StoredImage stored = exported();
    EngineImage first = images.ensure(stored);
    engine.tag(first.id(), "localhost/mine:1");
    engine.removeTag("localhost/ingot/imported:" + first.configDigest().hex());
    Files.delete(layerOf(stored));

    assertThat(images.ensure(stored).id()).isEqualTo(first.id());
  }

  @OnBothEngines
  void getsAnImageFromARegistryWhetherOrNotTheEngineCanPullIt(EngineRig rig) throws IOException {
    connect(rig);
    try (RegistryRig registry = RegistryRig.plain()) {
      Reference repository = Reference.parse(registry.address() + "/team/small");
      StoredImage remote = new Copier(invocation).copy(exported(), stores.open(repository));

      EngineImage image = images.ensure(remote);

      assertThat(image.configDigest()).isEqualTo(remote.config().digest());
      // Docker allows plain HTTP on loopback, and Podman does not.
      boolean loadedByIngot =
          ((RecordingProgress) invocation.progress()).notes.toString().contains("cannot pull");
      assertThat(loadedByIngot).isEqualTo(rig.kind() == EngineKind.PODMAN);
    }
  }

  @OnBothEngines
  void aTruncatedLayerFailsTheLoadAndIsNamed(EngineRig rig) throws IOException {
    connect(rig);
    StoredImage stored = exported();
    Files.write(layerOf(stored), new byte[10]);

    assertThatThrownBy(() -> images.ensure(stored))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(stored.manifest().layers().get(0).digest().shortHex());
    assertThat(engine.inspect(stored.config().digest().toString())).isEmpty();
  }

  @Test
  void aTruncatedSaveIsAFailure() {
    EngineRig rig = EngineRig.podman();
    connect(rig);
    EngineImage debian = engine.inspect(rig.debian()).orElseThrow();

    assertThatThrownBy(
            () ->
                engine.save(
                    debian,
                    archive -> {
                      ProcessHandle.current()
                          .children()
                          .filter(
                              child ->
                                  child.info().commandLine().orElse("").contains("docker-archive"))
                          .forEach(ProcessHandle::destroyForcibly);
                      return archive.transferTo(OutputStream.nullOutputStream());
                    }))
        .hasMessageStartingWith("cannot read " + debian.id() + " from Podman");
  }

  @Test
  void readsTheConfigDigestFromWhatDockerSaves() throws IOException {
    connect(EngineRig.docker());
    EngineImage image = images.ensure(exported());

    assertThat(engine.save(image, ImageApi::configDigestIn)).isEqualTo(image.configDigest());
  }

  private Path layerOf(StoredImage image) {
    return directory.resolve("o/blobs/sha256/" + image.manifest().layers().get(0).digest().hex());
  }
}
