package dev.ingot.oci.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Reference;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.SafeFiles;
import dev.ingot.system.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** An OCI layout. Files are written atomically, and the index is changed under a file lock. */
public final class LayoutStore implements Store {
  private static final String MARKER = "oci-layout";
  private static final String INDEX = "index.json";
  private static final String OWN_PREFIX = ".ingot";

  private final Path directory;
  private final Cleanup cleanup;
  private final boolean checksContent;
  private volatile boolean prepared;

  public LayoutStore(Path directory, Cleanup cleanup) {
    this(directory, cleanup, false);
  }

  LayoutStore(Path directory, Cleanup cleanup, boolean checksContent) {
    this.checksContent = checksContent;
    this.directory = directory;
    this.cleanup = cleanup;
  }

  @Override
  public LayoutReference reference() {
    return LayoutReference.of(directory);
  }

  @Override
  public Optional<Manifest> findManifest(String tag) {
    return readIndex().tagged(tag).map(this::manifest);
  }

  @Override
  public Optional<Manifest> findDefaultManifest() {
    return readIndex().byDefault(reference()).map(this::manifest);
  }

  @Override
  public Optional<Manifest> findManifest(Digest digest) {
    String origin = reference().withDigest(digest).toString();
    return readDocument(pathOf(digest))
        .map(bytes -> Manifest.parse(bytes, origin).verified(digest, origin));
  }

  /** The index stays as it is: an entry with no tag would make {@code oci:DIR} ambiguous. */
  @Override
  public void putManifest(Manifest manifest) {
    putBlob(manifest.mediaType(), manifest.bytes());
  }

  @Override
  public void tag(Manifest manifest, String tag) {
    Reference.checkTag(tag);
    prepare();
    putManifest(manifest);
    changeIndex(index -> index.withTag(tag, manifest.descriptor()));
  }

  @Override
  public List<String> tags(String prefix) {
    return readIndex().tags().stream().filter(tag -> tag.startsWith(prefix)).toList();
  }

  @Override
  public Optional<List<Descriptor>> findReferrers(Digest subject) {
    if (Files.exists(pathOf(subject)) && !Files.exists(directory.resolve(INDEX))) {
      throw Failure.environment(
          "cannot list what is attached in %s: it has no %s. Copy the whole directory again"
              .formatted(reference(), INDEX));
    }
    // A layout may list blobs that it lacks. That is an error only for a declared artifact.
    return Optional.of(
        readIndex().untagged().stream()
            .filter(entry -> !entry.artifactType().isEmpty() || hasBlob(entry))
            .toList());
  }

  /** As an entry with no tag, which is where oras looks. */
  @Override
  public boolean putReferrer(Manifest manifest) {
    prepare();
    putManifest(manifest);
    changeIndex(index -> index.with(manifest.asReferrer()));
    return true;
  }

  @Override
  public boolean hasBlob(Descriptor blob) {
    try {
      Path file = pathOf(blob.digest());
      return Files.isRegularFile(file)
          && Files.size(file) == blob.size()
          && (!checksContent || digestOf(file).equals(blob.digest()));
    } catch (IOException e) {
      throw Failure.io("read " + pathOf(blob.digest()), e);
    }
  }

  @Override
  public InputStream openBlob(Descriptor blob) {
    try {
      return new VerifiedStream(Files.newInputStream(pathOf(blob.digest())), blob, reference());
    } catch (IOException e) {
      throw Failure.io("read " + pathOf(blob.digest()), e);
    }
  }

  @Override
  public void putBlob(Descriptor blob, Supplier<InputStream> content) {
    prepare();
    SafeFiles.write(
        cleanup,
        pathOf(blob.digest()),
        out -> {
          try (InputStream in = new VerifiedStream(content.get(), blob, reference())) {
            Streams.copy(in, out);
          }
        });
  }

  /** Moves in a file on the same file system, whose digest the caller has just computed. */
  public void adopt(Path file, Digest digest) throws IOException {
    prepare();
    Files.createDirectories(directory.resolve("blobs/sha256"));
    Files.move(file, pathOf(digest), ATOMIC_MOVE);
  }

  private static Digest digestOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Digest.of(DigestUtils.updateDigest(Digest.hasher(), in));
    }
  }

  private Path pathOf(Digest digest) {
    return directory.resolve("blobs/sha256").resolve(digest.hex());
  }

  private synchronized void prepare() {
    if (prepared) {
      return;
    }
    // In this order, because another run may be starting the layout, and writes the marker first.
    if (isOccupied() && !Files.exists(directory.resolve(MARKER))) {
      throw Failure.input(
          "cannot write to %s: it is not an OCI layout. Name a new or empty directory"
              .formatted(reference()));
    }
    if (!Files.exists(directory.resolve(MARKER))) {
      write(MARKER, "{\"imageLayoutVersion\":\"1.0.0\"}".getBytes(UTF_8));
    }
    if (!Files.exists(directory.resolve(INDEX))) {
      changeIndex(index -> index);
    }
    prepared = true;
  }

  private boolean isOccupied() {
    if (!Files.isDirectory(directory)) {
      // Checked again, as another run may have made the directory just now.
      return Files.exists(directory) && !Files.isDirectory(directory);
    }
    try (Stream<Path> children = Files.list(directory)) {
      return children
          .map(child -> String.valueOf(child.getFileName()))
          .anyMatch(name -> !name.startsWith(OWN_PREFIX) && !name.equals("lost+found"));
    } catch (IOException e) {
      throw Failure.io("read " + directory, e);
    }
  }

  private LayoutIndex readIndex() {
    Path file = directory.resolve(INDEX);
    return readDocument(file)
        .map(bytes -> LayoutIndex.parse(bytes, file.toString()))
        .orElseGet(LayoutIndex::empty);
  }

  private void changeIndex(UnaryOperator<LayoutIndex> change) {
    try {
      // The real path, so that two names for one directory share a lock.
      Path lock = directory.toRealPath().resolve(OWN_PREFIX + ".lock");
      SafeFiles.locked(lock, () -> write(INDEX, change.apply(readIndex()).bytes()));
    } catch (IOException e) {
      throw Failure.io("write to " + directory, e);
    }
  }

  private Path write(String name, byte[] content) {
    Path file = directory.resolve(name);
    SafeFiles.write(cleanup, file, out -> out.write(content));
    return file;
  }

  private Optional<byte[]> readDocument(Path file) {
    if (Files.isRegularFile(directory)) {
      throw Failure.input(reference() + " is a file, not a directory. Unpack an archive first");
    }
    try (InputStream stream = Files.newInputStream(file)) {
      return Optional.of(Documents.read(stream, file.toString()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failure.io("read " + file, e);
    }
  }
}
