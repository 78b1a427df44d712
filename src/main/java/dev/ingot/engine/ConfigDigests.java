package dev.ingot.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Platform;
import dev.ingot.system.DiskCache;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The config digests of the images in Docker's containerd store, which identifies an image by its
 * manifest or index, and shows the config only in a saved archive. An id is a digest too, so what
 * was once learnt about it stays true.
 */
record ConfigDigests(DiskCache cache) {

  /** An index has one id for all of its platforms. */
  void put(String id, Platform platform, Digest config) {
    cache.writeText(key(id, platform), config.toString());
  }

  /** {@code read} is the last resort, as it streams the whole image. */
  synchronized Digest of(String id, Platform platform, Supplier<Digest> read) {
    Digest config = cache.readText(key(id, platform)).map(Digest::parse).orElseGet(read);
    put(id, platform, config);
    cache.writeText("id-" + config.hex(), id);
    return config;
  }

  /** The id under which an image with this config was last seen. */
  Optional<String> idOf(Digest config) {
    return cache.readText("id-" + config.hex());
  }

  private static String key(String id, Platform platform) {
    return "config-" + Digest.of((id + " " + platform.architecture()).getBytes(UTF_8)).hex();
  }
}
