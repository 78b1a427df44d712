package dev.ingot.engine;

import dev.ingot.oci.Digest;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Invocation;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A base or a foundation, where it was found. */
public sealed interface Image {
  Digest configDigest();

  Map<String, String> labels();

  Instant created();

  /** In a registry or an {@code oci:} directory. */
  record Stored(StoredImage image) implements Image {
    @Override
    public Digest configDigest() {
      return image.config().digest();
    }

    @Override
    public Map<String, String> labels() {
      return image.config().labels();
    }

    @Override
    public Instant created() {
      return image.config().created().orElse(Instant.EPOCH);
    }
  }

  /**
   * In the engine.
   *
   * @param base where its lower layers are stored already, if that is known
   */
  record InEngine(EngineImage image, Optional<StoredImage> base) implements Image {
    @Override
    public Digest configDigest() {
      return image.configDigest();
    }

    @Override
    public Map<String, String> labels() {
      return image.labels();
    }

    @Override
    public Instant created() {
      return image.created();
    }
  }

  default Optional<StoredImage> stored() {
    return this instanceof Stored stored ? Optional.of(stored.image()) : Optional.empty();
  }

  /** The image in the engine, which pulls or loads it if need be. */
  default EngineImage in(Engine engine, Invocation invocation) {
    return this instanceof InEngine there
        ? there.image()
        : new ImageTransfer(invocation, engine).ensure(stored().orElseThrow());
  }
}
