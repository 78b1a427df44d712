package dev.ingot.oci.store;

import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Reference;
import dev.ingot.system.Failure;

/** One image for one platform, in a store. */
public record StoredImage(Store store, Manifest manifest, ImageConfig config) {

  /** Names exactly this image, by the digest of its own manifest. */
  public Reference reference() {
    return store.reference().withDigest(manifest.digest());
  }

  public static StoredImage read(Store store, Manifest manifest) {
    String origin = store.reference().withDigest(manifest.digest()).toString();
    ImageConfig config =
        ImageConfig.parse(store.readBlob(manifest.config(), "the config of " + origin), origin);
    if (config.diffIds().size() != manifest.layers().size()) {
      throw Failure.environment(
          "%s is corrupt: its manifest has %d layers and its config %d"
              .formatted(origin, manifest.layers().size(), config.diffIds().size()));
    }
    return new StoredImage(store, manifest, config);
  }
}
