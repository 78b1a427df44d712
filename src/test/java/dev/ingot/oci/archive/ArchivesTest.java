package dev.ingot.oci.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.ParallelGzip;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
  private static final byte[] LAYER = TestImage.layer(1, 5000);
  private static final byte[] EMPTY_LAYER = new byte[1024];
  private static final TestImage IMAGE =
      new TestImage(Platform.current(), List.of(LAYER, EMPTY_LAYER, LAYER));

  @RegisterExtension final TestRun run = new TestRun();

  @Test
  void theOrderOfEntriesDoesNotMatter() {
    Set<Digest> digests = new HashSet<>();
    for (int seed = 0; seed < 10; seed++) {
      List<Map.Entry<String, byte[]>> files = classicFiles(LAYER);
      Collections.shuffle(files, new Random(seed));
      StoredImage image = read(TestImage.tar(files));
      assertThat(image.config().bytes()).isEqualTo(IMAGE.config);
      digests.add(image.manifest().digest());
    }
    assertThat(digests).containsExactly(IMAGE.putIn(run.layout("expected")).manifest().digest());
    assertThat(run.home.resolve("tmp")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anArchiveInLayoutFormIsReadThoughItsIndexListsAbsentPlatforms(boolean withDockersList) {
    Descriptor config = Descriptor.of(MediaTypes.CONFIG, IMAGE.config);
    byte[] gzipped = TestImage.gzip(LAYER);
    Descriptor layer = Descriptor.of(MediaTypes.GZIP_LAYER, gzipped);
    Descriptor empty = Descriptor.of(MediaTypes.LAYER, EMPTY_LAYER);
    Manifest manifest = Manifest.image(config, List.of(layer, empty, layer), Map.of());
    Manifest index =
        Manifest.index(
            List.of(Descriptor.of(MediaTypes.MANIFEST, new byte[1]), manifest.descriptor()));
    List<Map.Entry<String, byte[]>> files = new ArrayList<>();
    for (byte[] blob :
        List.of(gzipped, EMPTY_LAYER, IMAGE.config, manifest.bytes(), index.bytes())) {
      files.add(Map.entry("./" + pathOf(blob), blob));
    }
    files.add(Map.entry("index.json", Manifest.index(List.of(index.descriptor())).bytes()));
    if (withDockersList) {
      files.add(
          listing(pathOf(IMAGE.config), pathOf(gzipped), pathOf(EMPTY_LAYER), pathOf(gzipped)));
    }

    assertThat(read(TestImage.tar(files)).manifest().digest())
        .isEqualTo(IMAGE.putIn(run.layout("expected")).manifest().digest());
  }

  @Test
  void indexingTheFilesChangesNoLayer() {
    List<FileIndex> indexes = new ArrayList<>();
    ExportOptions options =
        new ExportOptions(
            Compression.GZIP,
            Optional.empty(),
            Map.of(),
            Optional.of(indexes::add),
            Optional.empty());
    InputStream archive = new ByteArrayInputStream(TestImage.tar(classicFiles(LAYER)));

    StoredImage image = new Archives(run.invocation()).read(archive, run.layout("into"), options);

    assertThat(image.manifest().digest())
        .isEqualTo(IMAGE.putIn(run.layout("expected")).manifest().digest());
    assertThat(indexes.get(0).find("/file1")).isPresent();
  }

  @Test
  void aZstdLayerIsWrittenDecompressed() throws IOException {
    ByteArrayOutputStream zstd = new ByteArrayOutputStream();
    try (OutputStream out = Compression.ZSTD.into(zstd)) {
      out.write(LAYER);
    }
    Store store = run.layout("source");
    Descriptor layer = store.putBlob(MediaTypes.ZSTD_LAYER, zstd.toByteArray());
    Descriptor empty = store.putBlob(MediaTypes.LAYER, EMPTY_LAYER);
    ByteArrayOutputStream archive = new ByteArrayOutputStream();

    new Archives(run.invocation())
        .write(IMAGE.putIn(store, List.of(layer, empty, layer)), "app", archive);

    assertThat(run.home.resolve("tmp")).isEmptyDirectory();
    assertThat(read(archive.toByteArray()).manifest().digest())
        .isEqualTo(IMAGE.putIn(run.layout("expected")).manifest().digest());
  }

  @Test
  void aLayerThatTheConfigDoesNotNameIsRefused() {
    assertThatThrownBy(() -> read(TestImage.tar(classicFiles(TestImage.layer(2, 5000)))))
        .hasMessageContaining("layer 1 is not the one that its config names");
  }

  @Test
  void anArchiveCutAnywhereStoresNothing() {
    byte[] whole = TestImage.tar(classicFiles(LAYER));
    for (int length = 0; length < whole.length - 1536; length += 397) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> read(cut)).isInstanceOf(Failure.class);
    }
    assertThat(run.home.resolve("into")).doesNotExist();
    assertThat(run.home.resolve("tmp")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 262_143, 262_144, 262_145, 1_500_000})
  void gzipGivesTheSameValidBytesOnAnyNumberOfCores(int size) throws IOException {
    byte[] content = new byte[size];
    Random random = new Random(size);
    for (int i = 0; i < size; i++) {
      content[i] = i > 9000 && i % 500 > 20 ? content[i - 9000] : (byte) random.nextInt();
    }
    ByteArrayOutputStream alone = new ByteArrayOutputStream();
    ByteArrayOutputStream together = new ByteArrayOutputStream();
    try (OutputStream one = new ParallelGzip(alone, 1);
        OutputStream many = new ParallelGzip(together, 7)) {
      one.write(content);
      many.write(content);
    }

    assertThat(together.toByteArray()).isEqualTo(alone.toByteArray());
    try (InputStream unpacked =
        new GZIPInputStream(new ByteArrayInputStream(alone.toByteArray()))) {
      assertThat(unpacked.readAllBytes()).isEqualTo(content);
    }
  }

  private static List<Map.Entry<String, byte[]>> classicFiles(byte[] layer) {
    return new ArrayList<>(
        List.of(
            Map.entry("a/VERSION", "1.0".getBytes(UTF_8)),
            Map.entry("a/layer.tar", layer),
            Map.entry("b/layer.tar", EMPTY_LAYER),
            Map.entry("c/layer.tar -> ../a/layer.tar", new byte[0]),
            Map.entry("config.json", IMAGE.config),
            listing("config.json", "a/layer.tar", "b/layer.tar", "c/layer.tar")));
  }

  private static Map.Entry<String, byte[]> listing(String config, String... layers) {
    String json = "[{\"Config\": \"%s\", \"RepoTags\": null, \"Layers\": [\"%s\"]}]";
    return Map.entry(
        "manifest.json", json.formatted(config, String.join("\", \"", layers)).getBytes(UTF_8));
  }

  private static String pathOf(byte[] blob) {
    return "blobs/sha256/" + Digest.of(blob).hex();
  }

  private StoredImage read(byte[] archive) {
    return new Archives(run.invocation())
        .read(
            new ByteArrayInputStream(archive),
            run.layout("into"),
            ExportOptions.with(Compression.GZIP));
  }
}
