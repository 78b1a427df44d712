package dev.ingot.oci.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.OnBothEngines;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ArchivesIT {
  private static final String NAME = "localhost/ingot-test/archive:v1";

  @RegisterExtension final TestRun run = new TestRun();

  @OnBothEngines
  void anImageKeepsItsIdThroughLoadAndSave(EngineRig engine) throws IOException {
    StoredImage image = load(engine);

    assertThat(engine.cli("inspect", "--format", "{{.Id}}", NAME))
        .contains(image.config().digest().hex());
    assertThat(save(engine, "save").digest()).isEqualTo(image.config().digest());
  }

  @Test
  void podmansOciArchiveIsRead() throws IOException {
    StoredImage image = load(EngineRig.podman());

    // Podman rewrites the config when it converts an image, so only the layers can be compared.
    assertThat(save(EngineRig.podman(), "save", "--format=oci-archive").diffIds())
        .isEqualTo(image.config().diffIds());
  }

  /** Loads an image with a layer of each compression, and one that is repeated. */
  private StoredImage load(EngineRig engine) throws IOException {
    byte[] first = TestImage.layer(1, 600_000);
    byte[] second = TestImage.layer(2, 100);
    byte[] third = TestImage.layer(3, 100);
    Store store = run.layout("source");
    Descriptor gzip = store.putBlob(MediaTypes.GZIP_LAYER, TestImage.gzip(first));
    Descriptor zstd = store.putBlob(MediaTypes.ZSTD_LAYER, Zstd.compress(second));
    Descriptor plain = store.putBlob(MediaTypes.LAYER, third);
    StoredImage image =
        new TestImage(Platform.current(), List.of(first, second, first, third))
            .putIn(store, List.of(gzip, zstd, gzip, plain));
    Path archive = run.home.resolve("load.tar");
    try (OutputStream out = Files.newOutputStream(archive)) {
      new Archives(run.invocation()).write(image, NAME, out);
    }
    engine.cli("load", "--input", archive.toString());
    return image;
  }

  private ImageConfig save(EngineRig engine, String... save) throws IOException {
    Path archive = run.home.resolve("save.tar");
    engine.cli(
        Stream.concat(Stream.of(save), Stream.of("--output", archive.toString(), NAME))
            .toArray(String[]::new));
    try (InputStream in = Files.newInputStream(archive)) {
      StoredImage saved =
          new Archives(run.invocation())
              .read(in, run.layout("saved"), ExportOptions.with(Compression.GZIP));
      saved.store().tag(saved.manifest(), "v1");
      run.skopeo(
          "copy",
          saved.store().reference() + ":v1",
          "docker-archive:" + run.home.resolve("again.tar"));
      return saved.config();
    }
  }
}
