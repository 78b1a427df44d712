package dev.ingot.oci.archive;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.LayerListing;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.system.Failure;
import dev.ingot.system.Progress;
import dev.ingot.system.Streams;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * The files of an engine's archive, read in one pass. The manifest may come last, so layers are
 * recognised by their first bytes.
 */
final class ArchiveFiles {
  private static final int SNIFFED_BYTES = 512;
  private static final Pattern NAMED_BY_DIGEST = Pattern.compile(".*/\\p{XDigit}{64}(\\.tar)?");
  private static final int MAX_ENTRIES = 10_000;
  private static final long MAX_DOCUMENT_BYTES = 32 << 20;

  private final LayerSpool spool;
  private final Map<String, byte[]> documents = new HashMap<>();
  private final Map<String, Layer> layers = new HashMap<>();
  private final Map<String, String> links = new HashMap<>();
  private final Map<String, LayerListing> listings = new HashMap<>();
  private final ExportOptions options;
  private final Map<Digest, Descriptor> known;
  private long documentBytes;

  /**
   * A layer. It is in the spool, unless it was known before.
   *
   * @param diffId absent if it arrived compressed and was not unpacked
   * @param setAside whether it is still uncompressed
   */
  record Layer(Descriptor blob, Optional<Digest> diffId, boolean setAside) {}

  ArchiveFiles(LayerSpool spool, ExportOptions options) {
    this.spool = spool;
    this.options = options;
    this.known = options.known();
  }

  /** Reads an OCI layout in place of an archive. A known layer's file may be empty. */
  void readAll(Path layout, Progress.Transfer transfer) throws IOException {
    try (Stream<Path> tree = Files.walk(layout)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        try (InputStream content = Streams.metered(Files.newInputStream(file), transfer::advance)) {
          readFile(
              "/" + layout.relativize(file),
              new BufferedInputStream(content, Streams.BUFFER_BYTES));
        }
      }
    }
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

  LayerSpool spool() {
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

  /** For a step whose layer is the same as one of the base, and was therefore skipped. */
  Descriptor setAsideFromBase(Descriptor layer) {
    try (InputStream tar =
        Compression.unpack(options.base().orElseThrow().store().openBlob(layer))) {
      return spool.setAside(out -> Streams.copy(tar, out));
    } catch (IOException e) {
      throw Failure.io("read the base's layer " + layer.digest(), e);
    }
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
    // Except in old Docker versions, a layer is named by its digest, so known ones can be skipped.
    for (Map.Entry<Digest, Descriptor> layer : known.entrySet()) {
      if (name.contains(layer.getKey().hex()) || name.contains(layer.getValue().digest().hex())) {
        copyAndIndex(name, content, OutputStream.nullOutputStream());
        return new Layer(layer.getValue(), Optional.of(layer.getKey()), false);
      }
    }
    boolean mayBeKnown =
        !known.isEmpty() && compression.isEmpty() && !NAMED_BY_DIGEST.matcher(name).matches();
    if (options.split().isPresent() || mayBeKnown) {
      InputStream plain = compression.isPresent() ? Compression.unpack(content) : content;
      Descriptor tar = spool.setAside(out -> copyAndIndex(name, plain, out));
      Descriptor blob = known.getOrDefault(tar.digest(), tar);
      return new Layer(blob, Optional.of(tar.digest()), !known.containsKey(tar.digest()));
    }
    if (compression.isPresent()) {
      return new Layer(
          spool.keep(compression.get(), out -> copyAndIndex(name, content, out)),
          Optional.empty(),
          false);
    }
    NewLayer compressed = spool.compress(out -> copyAndIndex(name, content, out));
    return new Layer(compressed.blob(), Optional.of(compressed.diffId()), false);
  }

  private void copyAndIndex(String name, InputStream content, OutputStream out) throws IOException {
    if (options.listsFiles()) {
      listings.put(name, LayerListing.read(new TeeInputStream(content, out)));
    }
    Streams.copy(content, out);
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
