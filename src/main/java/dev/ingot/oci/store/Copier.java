package dev.ingot.oci.store;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Progress;
import dev.ingot.system.Streams;
import dev.ingot.system.Text;
import dev.ingot.system.Workers;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Copies between stores by digest, changing no byte. It moves no tag: the caller does that last,
 * with {@link Store#tag}.
 */
public final class Copier {
  public static final int PARALLEL_BLOBS = 4;

  private final Invocation invocation;

  public Copier(Invocation invocation) {
    this.invocation = invocation;
  }

  /** Copies one image, without the index that it may be part of. */
  public StoredImage copy(StoredImage image, Store to) {
    copy(image.store(), image.manifest(), to);
    return new StoredImage(to, image.manifest(), image.config());
  }

  /** Copies an image, or an index with all that it lists. */
  public void copy(Store from, Manifest top, Store to) {
    List<Manifest> manifests = ManifestTree.walk(top, from::manifest, entry -> true);
    copyBlobs(from, manifests.stream().flatMap(it -> it.content().stream()).toList(), to);
    for (Manifest manifest : manifests) {
      // A manifest with a subject, such as an attestation, must also be listed as a referrer.
      manifest
          .subject()
          .map(subject -> new Referrers(to, subject))
          .ifPresentOrElse(
              referrers -> referrers.add(List.of(manifest), invocation.progress()::warn),
              () -> to.putManifest(manifest));
    }
  }

  /** Moves only the blobs that {@code to} neither has nor can mount. */
  public void copyBlobs(Store from, List<Descriptor> blobs, Store to) {
    Map<Digest, Descriptor> distinct = new LinkedHashMap<>();
    blobs.forEach(blob -> distinct.putIfAbsent(blob.digest(), blob));
    List<Descriptor> missing = new CopyOnWriteArrayList<>();
    try (Workers workers = new Workers(PARALLEL_BLOBS)) {
      workers.forEach(
          distinct.values(),
          blob -> {
            if (!to.hasBlob(blob) && !to.mountBlob(blob, from)) {
              missing.add(blob);
            }
          });
      if (missing.isEmpty()) {
        return;
      }
      // The largest first, so that it is not left to run alone at the end.
      missing.sort(Comparator.comparingLong(Descriptor::size).reversed());
      String title = "Copying " + Text.count(missing.size(), "blob");
      long total = missing.stream().mapToLong(Descriptor::size).sum();
      try (Progress.Transfer transfer = invocation.progress().transfer(title, total)) {
        workers.forEach(missing, blob -> copyBlob(from, blob, to, transfer));
      }
    }
  }

  /** Reports each byte of a blob once, even if its upload restarts. */
  private static void copyBlob(Store from, Descriptor blob, Store to, Progress.Transfer transfer) {
    AtomicLong reported = new AtomicLong();
    to.putBlob(
        blob,
        () -> {
          AtomicLong position = new AtomicLong();
          return Streams.metered(
              from.openBlob(blob),
              count -> {
                if (Thread.currentThread().isInterrupted()) {
                  throw Failure.environment("interrupted");
                }
                long reached = position.addAndGet(count);
                if (reached > reported.get()) {
                  transfer.advance(reached - reported.getAndSet(reached));
                }
              });
        });
  }
}
