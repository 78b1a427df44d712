package dev.ingot.builder.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ingot.builder.BuildJob;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Reference;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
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
 * Learns what an image's files are once, and keeps that here and beside the candidates. A survey
 * holds the roots that an image will trust, so only a {@code --cache-from} repository is believed.
 */
public final class FileIndexCache {
  static final int MAX_BYTES = 32 << 20;

  private static final String TYPE = "application/vnd.dev.ingot.survey.v1+gzip";
  private static final List<String> KEPT_FILES =
      Stream.concat(
              Stream.of(TrustStoreLayout.values())
                  .flatMap(layout -> Stream.of(layout.bundle(), layout.javaRoots())),
              Stream.of(Accounts.USERS, Accounts.GROUPS))
          .toList();

  private final BuildJob job;
  private final Store destination;
  private final DiskCache cache;
  private final Map<String, Known> learned = new HashMap<>();

  /** A survey with its stored form. */
  private static final class Known {
    private final FileIndex fileIndex;
    private final byte[] bytes;

    Known(FileIndex fileIndex, byte[] bytes) {
      this.fileIndex = fileIndex;
      this.bytes = bytes;
    }
  }

  public FileIndexCache(BuildJob job, Store destination) {
    this.job = job;
    this.destination = destination;
    this.cache = new DiskCache(job.invocation());
  }

  public FileIndex of(StoredImage image) {
    String key = keyOf(image);
    Known known =
        Optional.ofNullable(learned.get(key))
            .or(
                () ->
                    cache
                        .read(key)
                        .flatMap(bytes -> job.attempt("the cache", () -> parse(bytes, key))))
            .or(() -> fetch(key))
            .orElseGet(() -> stream(image));
    var unused = job.attempt("storing what is known of the base", () -> share(known, key));
    return known.fileIndex;
  }

  /** Takes note of a survey that was made on the way. */
  public void learn(StoredImage image, FileIndex fileIndex) {
    String key = keyOf(image);
    keep(key, new Known(fileIndex, fileIndex.bytes(key, KEPT_FILES)));
  }

  private Known stream(StoredImage image) {
    if (job.options().cacheFrom().isEmpty()) {
      job.progress()
          .note(
              "With --cache-from %s, other machines need not read this base"
                  .formatted(destination.reference()));
    }
    learn(image, FileIndex.of(image, job.progress()));
    return requireNonNull(learned.get(keyOf(image)));
  }

  private void keep(String key, Known known) {
    learned.put(key, known);
    cache.write(key, known.bytes);
  }

  private Optional<Known> fetch(String key) {
    for (Reference repository : job.options().cacheFrom()) {
      Store store = job.stores().open(repository);
      Optional<Known> found =
          job.attempt(
              repository.withTag(key).toString(),
              () ->
                  store
                      .findManifest(key)
                      .flatMap(manifest -> parse(download(store, manifest), key)));
      if (found.isPresent()) {
        keep(key, found.get());
        return found;
      }
    }
    return Optional.empty();
  }

  private Optional<Manifest> share(Known known, String key) {
    Descriptor config =
        destination.putBlob(TYPE.replace("+gzip", ".config+json"), "{}".getBytes(UTF_8));
    Manifest manifest =
        Manifest.image(config, List.of(destination.putBlob(TYPE, known.bytes)), Map.of());
    destination.tag(manifest, key);
    return Optional.of(manifest);
  }

  private static byte[] download(Store store, Manifest manifest) {
    if (manifest.blobs().size() != 2 || manifest.layers().get(0).size() > MAX_BYTES) {
      throw Failure.environment("it is not a survey");
    }
    try (InputStream blob = store.openBlob(manifest.layers().get(0))) {
      return blob.readAllBytes();
    } catch (IOException e) {
      throw Failure.io("download it", e);
    }
  }

  private static Optional<Known> parse(byte[] bytes, String key) {
    try {
      return Optional.of(new Known(FileIndex.parse(bytes, key), bytes));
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
