package dev.ingot.oci.archive;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.LayerListing;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.store.LayoutStore;
import dev.ingot.oci.store.Store;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.Progress;
import dev.ingot.system.Streams;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * The files of an engine's archive, read in one copyAndIndex. The manifest may come last, so layers
 * are recognised by their first bytes. No name from the archive is used as a path on disk.
 */
final class ArchiveFiles {
  private static final int SNIFFED_BYTES = 512;
  private static final int MAX_ENTRIES = 10_000;
  private static final long MAX_DOCUMENT_BYTES = 32 << 20;

  private final Path partial;
  private final LayoutStore spool;
  private final Map<String, byte[]> documents = new HashMap<>();
  private final Map<String, Layer> layers = new HashMap<>();
  private final Map<String, String> links = new HashMap<>();
  private final Map<String, LayerListing> listings = new HashMap<>();
  private final ExportOptions options;
  private final Map<Digest, Descriptor> baseLayers;
  private final BiConsumer<Store, Descriptor> onSpooled;
  private long documentBytes;

  /**
   * A layer. It is in the spool, a temporary layout, unless it belongs to the base image.
   *
   * @param diffId known if it arrived uncompressed
   */
  record Layer(Descriptor blob, Optional<Digest> diffId) {}

  /** {@code onSpooled} is called as soon as each layer is complete. */
  ArchiveFiles(
      Path scratch,
      Cleanup cleanup,
      ExportOptions options,
      BiConsumer<Store, Descriptor> onSpooled) {
    this.options = options;
    this.baseLayers = options.baseLayers();
    this.onSpooled = onSpooled;
    this.partial = scratch.resolve("layer");
    this.spool = new LayoutStore(scratch.resolve("spool"), cleanup);
  }

  void readAll(InputStream archive, Progress.Transfer transfer) throws IOException {
    InputStream source =
        new BufferedInputStream(Streams.metered(archive, transfer::advance), 64 << 10);
    TarArchiveInputStream tar = new TarArchiveInputStream(source, "UTF-8");
    int count = 0;
    for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
      if (++count > MAX_ENTRIES || documentBytes > MAX_DOCUMENT_BYTES) {
        throw new IOException("it is too large for a single image's archive");
      }
      String name = LayerListing.normalize(entry.getName());
      if (entry.isSymbolicLink()) { // Docker saves a repeated layer as a link to the first.
        links.put(name, LayerListing.normalize(name + "/../" + entry.getLinkName()));
      } else if (entry.isLink()) {
        links.put(name, LayerListing.normalize(entry.getLinkName()));
      } else if (entry.isFile()) {
        readFile(name, new BufferedInputStream(tar));
      }
    }
    source.transferTo(OutputStream.nullOutputStream()); // Or the engine gets a broken pipe.
  }

  Store spool() {
    return spool;
  }

  Optional<byte[]> findDocument(String name) {
    return Optional.ofNullable(documents.get(resolve(name)));
  }

  byte[] document(String name) {
    return findDocument(name).orElseThrow(() -> missing(name));
  }

  Layer layer(String name) {
    return Optional.ofNullable(layers.get(resolve(name))).orElseThrow(() -> missing(name));
  }

  LayerListing listing(String name) {
    return Optional.ofNullable(listings.get(resolve(name))).orElseThrow(() -> missing(name));
  }

  private void readFile(String name, InputStream content) throws IOException {
    content.mark(SNIFFED_BYTES);
    byte[] head = content.readNBytes(SNIFFED_BYTES);
    content.reset();
    Optional<Compression> compression = Compression.of(head);
    if (compression.isPresent() || isTar(head)) {
      layers.put(name, readLayer(name, content, compression));
    } else {
      byte[] document = Documents.read(content, Documents.printable(name) + " in the archive");
      documentBytes += document.length;
      documents.put(name, document);
    }
  }

  private Layer readLayer(String name, InputStream content, Optional<Compression> compression)
      throws IOException {
    // Except in old Docker versions, a layer is named by its digest, so base layers can be skipped.
    for (Map.Entry<Digest, Descriptor> known : baseLayers.entrySet()) {
      if (name.contains(known.getKey().hex()) || name.contains(known.getValue().digest().hex())) {
        copyAndIndex(name, content, OutputStream.nullOutputStream());
        return new Layer(known.getValue(), Optional.of(known.getKey()));
      }
    }
    if (compression.isPresent()) {
      MessageDigest hasher = Digest.hasher();
      try (OutputStream out = new DigestOutputStream(Files.newOutputStream(partial), hasher)) {
        copyAndIndex(name, content, out);
      }
      Descriptor blob =
          new Descriptor(compression.get().mediaType(), Digest.of(hasher), Files.size(partial));
      return new Layer(addToSpool(blob), Optional.empty());
    }
    NewLayer compressed =
        NewLayer.write(partial, options.compression(), out -> copyAndIndex(name, content, out));
    Descriptor fromBase = baseLayers.get(compressed.diffId());
    return new Layer(
        fromBase != null ? fromBase : addToSpool(compressed.blob()),
        Optional.of(compressed.diffId()));
  }

  private void copyAndIndex(String name, InputStream content, OutputStream out) throws IOException {
    if (options.indexer().isPresent()) {
      listings.put(name, LayerListing.read(new TeeInputStream(content, out)));
    }
    Streams.copy(content, out);
  }

  private Descriptor addToSpool(Descriptor blob) throws IOException {
    spool.adopt(partial, blob.digest());
    onSpooled.accept(spool, blob);
    return blob;
  }

  /** Every tar header holds a NUL, and no JSON does. */
  private static boolean isTar(byte[] head) {
    return head.length == 0 || ArrayUtils.contains(head, (byte) 0);
  }

  private String resolve(String name) {
    String normal = LayerListing.normalize(name);
    return links.getOrDefault(normal, normal);
  }

  private static Failure missing(String name) {
    return Failure.environment("the image's archive does not contain " + Documents.printable(name));
  }
}
