package dev.ingot.oci.layer;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.system.Progress;
import dev.ingot.system.Streams;
import dev.ingot.system.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.List;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Checks that the layers in a manifest unpack to the {@code diff_ids} of its config. */
public final class LayerDigests {
  private LayerDigests() {}

  /** Reads every layer that the store holds, and fails if the config names another. */
  public static void require(StoredImage image, Progress progress) {
    List<Descriptor> layers =
        image.manifest().layers().stream()
            .filter(image.manifest().content()::contains)
            .distinct()
            .toList();
    long total = layers.stream().mapToLong(Descriptor::size).sum();
    try (Workers workers = new Workers(Copier.PARALLEL_BLOBS);
        Progress.Transfer transfer = progress.transfer("Checking layers", total)) {
      workers.forEach(
          layers,
          layer -> {
            try (InputStream blob =
                Streams.metered(image.store().openBlob(layer), transfer::advance)) {
              require(image, layer, blob);
            } catch (IOException e) {
              throw Failure.io("unpack layer " + layer.digest() + " of " + image.reference(), e);
            }
          });
    }
  }

  /** The same for one layer, whose {@code blob} is read to its end. */
  public static void require(StoredImage image, Descriptor layer, InputStream blob)
      throws IOException {
    MessageDigest hasher = Digest.hasher();
    try (InputStream tar = Compression.unpack(CloseShieldInputStream.wrap(blob))) {
      Streams.copy(tar, new DigestOutputStream(OutputStream.nullOutputStream(), hasher));
    }
    Streams.copy(blob, OutputStream.nullOutputStream());
    Digest found = Digest.of(hasher);
    List<Descriptor> layers = image.manifest().layers();
    for (int i = 0; i < layers.size(); i++) {
      if (layers.get(i).digest().equals(layer.digest())
          && !image.config().diffIds().get(i).equals(found)) {
        throw Failure.environment(
            "%s is corrupt: layer %d (%s) is not the one that its config names. Push the image again"
                .formatted(image.reference(), i + 1, layer.digest()));
      }
    }
  }
}
