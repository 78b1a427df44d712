package dev.ingot.oci.archive;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdInputStream;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Progress;
import dev.ingot.system.Streams;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongConsumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes an image in the format of {@code docker save}, the one that every engine loads. */
final class ArchiveWriter {
  private final Invocation invocation;
  private final StoredImage image;

  ArchiveWriter(Invocation invocation, StoredImage image) {
    this.invocation = invocation;
    this.image = image;
  }

  void write(RegistryReference name, OutputStream out) throws IOException {
    // The tar writer hands over 512 bytes at a time.
    OutputStream buffered = new BufferedOutputStream(out, 128 << 10);
    TarArchiveOutputStream tar = new TarArchiveOutputStream(buffered);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX); // A layer may exceed 8 GB.
    String configName = image.config().digest().hex() + ".json";
    add(tar, "manifest.json", listing(name, configName));
    add(tar, configName, image.config().bytes());

    long total = image.manifest().layers().stream().distinct().mapToLong(Descriptor::size).sum();
    try (Progress.Transfer transfer = invocation.progress().transfer("Loading layers", total)) {
      Set<Digest> written = new HashSet<>();
      for (Descriptor layer : image.manifest().layers()) {
        if (written.add(layer.digest())) {
          addLayer(tar, layer, transfer);
        }
      }
    }
    tar.finish();
    buffered.flush();
  }

  private byte[] listing(RegistryReference name, String configName) {
    ArrayNode listing = Json.MAPPER.createArrayNode();
    ObjectNode entry = listing.addObject().put("Config", configName);
    entry.putArray("RepoTags").add(name.toString());
    ArrayNode layers = entry.putArray("Layers");
    image.manifest().layers().forEach(layer -> layers.add(nameOf(layer)));
    return Documents.write(listing);
  }

  private void addLayer(TarArchiveOutputStream tar, Descriptor layer, Progress.Transfer transfer)
      throws IOException {
    try (InputStream blob = image.store().openBlob(layer)) {
      if (layer.mediaType().endsWith("zstd")) {
        addUnpacked(tar, nameOf(layer), blob);
        transfer.advance(layer.size());
      } else {
        add(tar, nameOf(layer), layer.size(), blob, transfer::advance);
      }
    }
  }

  /** Docker reads zstd only from version 23, and a tar entry's size must be known beforehand. */
  private void addUnpacked(TarArchiveOutputStream tar, String name, InputStream zstd)
      throws IOException {
    try (Cleanup.Held<Path> scratch = invocation.scratchDirectory();
        InputStream unpacked = new ZstdInputStream(zstd)) {
      Path file = scratch.value().resolve("layer.tar");
      long size = Files.copy(unpacked, file);
      try (InputStream content = Files.newInputStream(file)) {
        add(tar, name, size, content, count -> {});
      }
    }
  }

  private static void add(TarArchiveOutputStream tar, String name, byte[] content)
      throws IOException {
    add(tar, name, content.length, new ByteArrayInputStream(content), count -> {});
  }

  private static void add(
      TarArchiveOutputStream tar, String name, long size, InputStream content, LongConsumer copied)
      throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name);
    entry.setSize(size);
    entry.setModTime(0);
    tar.putArchiveEntry(entry);
    Streams.copy(content, tar, copied);
    tar.closeArchiveEntry();
  }

  /** Engines tell a layer's compression from its content, not from its name. */
  private static String nameOf(Descriptor layer) {
    return layer.digest().hex() + ".tar";
  }
}
