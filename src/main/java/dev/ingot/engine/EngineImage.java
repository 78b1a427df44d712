package dev.ingot.engine;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.Platform;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * An image in an engine.
 *
 * @param id names this very content to the engine, wherever tags move
 * @param configDigest what results belong to. It differs from the id in Docker's containerd store
 * @param user empty for root
 * @param repoDigests where the engine has seen it, as {@code REPOSITORY@sha256:…}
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
    List<String> repoDigests)
    implements Image {

  public EngineImage {
    labels = Map.copyOf(labels);
    repoDigests = List.copyOf(repoDigests);
  }
}
