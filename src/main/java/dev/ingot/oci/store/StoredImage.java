package dev.ingot.oci.store;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.system.Failure;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One image for one platform, in a store. */
public record StoredImage(Store store, Manifest manifest, ImageConfig config) implements Image {
  /** Empty for an image in an engine. */
  public static Optional<StoredImage> from(Image image) {
    return image instanceof StoredImage stored ? Optional.of(stored) : Optional.empty();
  }

  @Override
  public Digest configDigest() {
    return config.digest();
  }

  @Override
  public Platform platform() {
    return config.platform();
  }

  @Override
  public Map<String, String> labels() {
    return config.labels();
  }

  @Override
  public String user() {
    return config.user();
  }

  @Override
  public List<String> entrypoint() {
    return config.entrypoint();
  }

  @Override
  public List<String> cmd() {
    return config.cmd();
  }

  @Override
  public Instant created() {
    return config.created().orElse(Instant.EPOCH);
  }

  /** Names exactly this image, by the digest of its own manifest. */
  public Reference reference() {
    return store.reference().withDigest(manifest.digest());
  }

  @Override
  public List<Digest> diffIds() {
    return config.diffIds();
  }

  /**
   * Its layers as an OCI manifest would list them, by the digests that its config claims for them.
   */
  public Map<Digest, Descriptor> layersByDiffId() {
    Map<Digest, Descriptor> layers = new LinkedHashMap<>();
    for (int i = 0; i < config.diffIds().size(); i++) {
      Descriptor layer = manifest.layers().get(i);
      layers.put(
          config.diffIds().get(i),
          new Descriptor(MediaTypes.inOci(layer.mediaType()), layer.digest(), layer.size())
              .withAnnotations(layer.annotations()));
    }
    return layers;
  }

  /** Its entry in an index. */
  public Descriptor asEntry() {
    return manifest.descriptor().withPlatform(platform());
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
