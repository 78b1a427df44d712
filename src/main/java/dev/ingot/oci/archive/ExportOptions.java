package dev.ingot.oci.archive;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.store.StoredImage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * How an engine's layers go into a store.
 *
 * @param base an image whose compressed layers are reused where their content is the same
 * @param indexer receives an index of the image's files
 */
public record ExportOptions(
    Compression compression, Optional<StoredImage> base, Optional<Consumer<FileIndex>> indexer) {
  public static ExportOptions with(Compression compression) {
    return new ExportOptions(compression, Optional.empty(), Optional.empty());
  }

  /** The base's layers, by their digest when uncompressed. */
  Map<Digest, Descriptor> baseLayers() {
    Map<Digest, Descriptor> layers = new HashMap<>();
    base.ifPresent(
        image -> {
          for (int i = 0; i < image.config().diffIds().size(); i++) {
            Descriptor layer = image.manifest().layers().get(i);
            layers.put(
                image.config().diffIds().get(i),
                new Descriptor(MediaTypes.inOci(layer.mediaType()), layer.digest(), layer.size())
                    .withAnnotations(layer.annotations()));
          }
        });
    return layers;
  }
}
