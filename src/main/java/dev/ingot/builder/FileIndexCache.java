package dev.ingot.builder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.builder.plan.Accounts;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Reference;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.UnknownMediaType;
import dev.ingot.system.DiskCache;
import dev.ingot.system.Failure;
import dev.ingot.trust.TrustStoreLayout;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Indexes an image's files once, and caches the index on disk and in the destination repository. An
 * index contains the CA bundle that an image will trust, so it is only read from a repository that
 * {@code --cache-from} names.
 */
final class FileIndexCache {

  private static final String TYPE = "application/vnd.dev.ingot.survey.v1+gzip";
  private static final List<String> KEPT_FILES =
      Stream.concat(
              Stream.of(TrustStoreLayout.values())
                  .flatMap(layout -> Stream.of(layout.bundle(), layout.javaTrustStore())),
              Stream.of("/etc/passwd", "/etc/group"))
          .toList();

  /** With the account files in /usr/lib. They are not in the key, so stored indexes stay valid. */
  private static final List<String> WRITTEN_FILES =
      Stream.of(KEPT_FILES, Accounts.USERS, Accounts.GROUPS).flatMap(List::stream).toList();

  private final BuildJob job;
  private final Store destination;
  private final DiskCache cache;
  private final Map<String, Cached> inMemory = new HashMap<>();

  /** An index with its serialised form. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  private record Cached(FileIndex fileIndex, byte[] bytes) {}

  FileIndexCache(BuildJob job, Store destination) {
    this.job = job;
    this.destination = destination;
    this.cache = new DiskCache(job.invocation());
  }

  FileIndex of(StoredImage image) {
    String key = keyOf(image);
    Cached cached =
        Optional.ofNullable(inMemory.get(key))
            .or(
                () ->
                    cache
                        .read(key)
                        .flatMap(bytes -> job.attempt("the cache", () -> parse(bytes, key))))
            .or(() -> fetch(key))
            .orElseGet(() -> readLayers(image));
    var unused = job.attempt("storing the base's file index", () -> push(cached, key));
    return cached.fileIndex;
  }

  /** Caches an index that was built while the image was exported. */
  void put(StoredImage image, FileIndex fileIndex) {
    Cached unused = keep(keyOf(image), fileIndex);
  }

  private Cached readLayers(StoredImage image) {
    if (job.options().cacheFrom().isEmpty()) {
      job.progress()
          .note(
              "With --cache-from %s, other machines need not read this base"
                  .formatted(destination.reference()));
    }
    return keep(keyOf(image), FileIndex.of(image, job.progress()));
  }

  private Cached keep(String key, FileIndex fileIndex) {
    return keep(key, new Cached(fileIndex, fileIndex.bytes(key, WRITTEN_FILES)));
  }

  private Cached keep(String key, Cached cached) {
    inMemory.put(key, cached);
    cache.write(key, cached.bytes);
    return cached;
  }

  private Optional<Cached> fetch(String key) {
    for (Reference repository : job.options().cacheFrom()) {
      Store store = job.stores().open(repository);
      Optional<Cached> found =
          job.attempt(
              repository.withTag(key).toString(),
              () ->
                  store
                      .findManifest(key)
                      .flatMap(manifest -> parse(download(store, manifest), key)));
      if (found.isPresent()) {
        return Optional.of(keep(key, found.get()));
      }
    }
    return Optional.empty();
  }

  private Optional<Manifest> push(Cached cached, String key) {
    try {
      return push(cached, key, TYPE.replace("+gzip", ".config+json"));
    } catch (UnknownMediaType e) {
      return push(cached, key, MediaTypes.UNKNOWN_CONFIG);
    }
  }

  private Optional<Manifest> push(Cached cached, String key, String configType) {
    Descriptor config = destination.putBlob(configType, "{}".getBytes(UTF_8));
    Manifest manifest =
        Manifest.image(config, List.of(destination.putBlob(TYPE, cached.bytes)), Map.of());
    destination.tag(manifest, key);
    return Optional.of(manifest);
  }

  private static byte[] download(Store store, Manifest manifest) {
    if (manifest.blobs().size() != 2
        || manifest.layers().get(0).size() > DiskCache.MAX_FILE_BYTES) {
      throw Failure.environment("it is not a file index");
    }
    try (InputStream blob = store.openBlob(manifest.layers().get(0))) {
      return blob.readAllBytes();
    } catch (IOException e) {
      throw Failure.io("download it", e);
    }
  }

  private static Optional<Cached> parse(byte[] bytes, String key) {
    try {
      return Optional.of(new Cached(FileIndex.parse(bytes, key), bytes));
    } catch (IOException e) {
      throw Failure.io("read " + key, e);
    }
  }

  /** The same for any image of these layers. It changes with the format, and with what is kept. */
  private static String keyOf(StoredImage image) {
    List<Digest> layers = image.manifest().layers().stream().map(Descriptor::digest).toList();
    return "survey-" + Digest.of((TYPE + KEPT_FILES + layers).getBytes(UTF_8)).hex();
  }
}
