package dev.ingot.engine;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.Platform;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * An image in an engine.
 *
 * @param id identifies this content in the engine, even if tags move
 * @param configDigest the digest that results refer to. It differs from the id in Docker's
 *     containerd store
 * @param user empty for root
 * @param repoDigests the registries' names for it, as {@code REPOSITORY@sha256:…}
 * @param layers the digests of its uncompressed layers, lowest first
 */
public record EngineImage(
    String id,
    Digest configDigest,
    Map<String, String> labels,
    String user,
    List<String> entrypoint,
    List<String> cmd,
    Platform platform,
    Instant created,
    List<String> repoDigests,
    List<String> layers)
    implements Image {

  public EngineImage {
    labels = Map.copyOf(labels);
    repoDigests = List.copyOf(repoDigests);
    layers = List.copyOf(layers);
  }

  @Override
  public List<Digest> diffIds() {
    return layers.stream().map(Digest::parse).toList();
  }

  public boolean descendsFrom(EngineImage base) {
    return Collections.indexOfSubList(layers, base.layers) == 0;
  }
}
