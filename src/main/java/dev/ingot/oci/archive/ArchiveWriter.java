package dev.ingot.oci.archive;

import static java.time.Instant.EPOCH;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdInputStream;
import com.google.cloud.tools.jib.blob.Blob;
import com.google.cloud.tools.jib.blob.BlobDescriptor;
import com.google.cloud.tools.jib.blob.Blobs;
import com.google.cloud.tools.jib.tar.TarStreamBuilder;
import com.google.common.io.Closer;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Documents;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.layer.LayerDigests;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Progress;
import dev.ingot.system.Streams;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Writes an image in the format of {@code docker save}, which every engine can load. */
final class ArchiveWriter {
  private ArchiveWriter() {}

  static void write(
      Invocation invocation, StoredImage image, RegistryReference name, OutputStream out)
      throws IOException {
    TarStreamBuilder tar = new TarStreamBuilder();
    String configName = image.config().digest().hex() + ".json";
    tar.addByteEntry(manifestJson(image, name, configName), "manifest.json", EPOCH);
    tar.addByteEntry(image.config().bytes(), configName, EPOCH);

    Map<String, Descriptor> layers = new LinkedHashMap<>();
    image.manifest().layers().forEach(layer -> layers.putIfAbsent(nameOf(layer), layer));
    long total = layers.values().stream().mapToLong(Descriptor::size).sum();
    try (Closer temporaryFiles = Closer.create();
        Progress.Transfer transfer = invocation.progress().transfer("Loading layers", total)) {
      for (Descriptor layer : layers.values()) {
        IOSupplier<InputStream> content =
            () -> Streams.metered(image.store().openBlob(layer), transfer::advance);
        // An engine does not read a layer if it already has the one that the config names.
        IOConsumer<InputStream> check = blob -> LayerDigests.require(image, layer, blob);
        if (layer.mediaType().endsWith("zstd")) {
          Cleanup.Resource<Path> scratch = invocation.scratchDirectory();
          temporaryFiles.register(scratch::close);
          addDecompressed(tar, nameOf(layer), content, check, scratch.value());
        } else {
          tar.addBlobEntry(new StreamedBlob(content, check), layer.size(), nameOf(layer), EPOCH);
        }
      }
      // The tar writer emits 512 bytes at a time.
      OutputStream buffered = new BufferedOutputStream(out, Streams.BUFFER_BYTES);
      tar.writeAsTarArchiveTo(CloseShieldOutputStream.wrap(buffered));
      buffered.flush();
    }
  }

  private static byte[] manifestJson(StoredImage image, RegistryReference name, String configName) {
    ArrayNode images = Json.MAPPER.createArrayNode();
    ObjectNode entry = images.addObject().put("Config", configName);
    entry.putArray("RepoTags").add(name.toString());
    ArrayNode layers = entry.putArray("Layers");
    image.manifest().layers().forEach(layer -> layers.add(nameOf(layer)));
    return Documents.write(images);
  }

  /**
   * Docker reads zstd only from version 23. A tar entry's size must be known in advance, so the
   * layer is measured while a compressed copy is saved, and decompressed again from that copy.
   */
  private static void addDecompressed(
      TarStreamBuilder tar,
      String name,
      IOSupplier<InputStream> zstd,
      IOConsumer<InputStream> check,
      Path scratch)
      throws IOException {
    Path copy = scratch.resolve(name);
    try (InputStream blob = zstd.get();
        OutputStream file = Files.newOutputStream(copy);
        InputStream plain = new ZstdInputStream(new TeeInputStream(blob, file))) {
      long size = Streams.copy(plain, OutputStream.nullOutputStream());
      tar.addBlobEntry(
          new StreamedBlob(() -> new ZstdInputStream(Files.newInputStream(copy)), check),
          size,
          name,
          EPOCH);
    }
  }

  /** Engines detect a layer's compression from its content, not from its name. */
  private static String nameOf(Descriptor layer) {
    return layer.digest().hex() + ".tar";
  }

  /** Jib's own blobs would hash every layer a second time, for a digest that nothing reads. */
  private record StreamedBlob(IOSupplier<InputStream> content, IOConsumer<InputStream> check)
      implements Blob {
    @Override
    public BlobDescriptor writeTo(OutputStream out) throws IOException {
      try (InputStream in = content.get()) {
        check.accept(new TeeInputStream(in, out));
      }
      return Blobs.from("").writeTo(out); // TarStreamBuilder ignores the descriptor.
    }

    @Override
    public boolean isRetryable() {
      return true;
    }
  }
}
