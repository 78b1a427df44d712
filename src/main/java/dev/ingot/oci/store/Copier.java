package dev.ingot.oci.store;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.system.BulkInputStream;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Progress;
import dev.ingot.system.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Copies between stores by digest, changing no byte. It moves no tag: that is {@link Store#tag},
 * for the caller to take as its last step.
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
      // Whoever pushes a manifest with a subject, as an attestation may have, must get it listed.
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
      String title = "Copying " + missing.size() + (missing.size() == 1 ? " blob" : " blobs");
      long total = missing.stream().mapToLong(Descriptor::size).sum();
      try (Progress.Transfer transfer = invocation.progress().transfer(title, total)) {
        workers.forEach(
            missing,
            blob -> {
              AtomicLong furthest = new AtomicLong();
              to.putBlob(blob, () -> new Metered(from.openBlob(blob), furthest, transfer));
            });
      }
    }
  }

  /** Counts each byte of a blob once, however often its upload starts over. */
  private static final class Metered extends BulkInputStream {
    private final InputStream source;
    private final AtomicLong furthest;
    private final Progress.Transfer transfer;
    private long position;

    Metered(InputStream source, AtomicLong furthest, Progress.Transfer transfer) {
      this.source = source;
      this.furthest = furthest;
      this.transfer = transfer;
    }

    @Override
    protected int readSome(byte[] buffer, int offset, int length) throws IOException {
      if (Thread.currentThread().isInterrupted()) {
        throw Failure.environment("interrupted");
      }
      int count = source.read(buffer, offset, length);
      position += Math.max(count, 0);
      if (position > furthest.get()) {
        transfer.advance(position - furthest.getAndSet(position));
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
