package dev.ingot.oci.archive;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.split.Split;
import dev.ingot.oci.store.StoredImage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * How an engine's layers go into a store.
 *
 * @param base an image whose compressed layers are reused where their content is the same
 * @param existing layers that the store has already, by their digests when uncompressed
 * @param indexer receives an index of the image's files
 * @param split if present, the result is a new image with another config
 */
public record ExportOptions(
    Compression compression,
    Optional<StoredImage> base,
    Map<Digest, Descriptor> existing,
    Optional<Consumer<FileIndex>> indexer,
    Optional<Split> split) {

  public static ExportOptions with(Compression compression) {
    return reusing(compression, Map.of());
  }

  public static ExportOptions reusing(Compression compression, Map<Digest, Descriptor> existing) {
    return new ExportOptions(
        compression, Optional.empty(), existing, Optional.empty(), Optional.empty());
  }

  public boolean listsFiles() {
    return indexer.isPresent() || split.isPresent();
  }

  /** The layers that need no compressing. */
  Map<Digest, Descriptor> known() {
    Map<Digest, Descriptor> layers = new HashMap<>(existing);
    base.ifPresent(image -> layers.putAll(image.layersByDiffId()));
    return layers;
  }
}
