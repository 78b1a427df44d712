package dev.ingot.builder;

import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Finish;
import dev.ingot.oci.Image;
import dev.ingot.oci.store.StoredImage;
import java.util.Optional;
import java.util.function.Function;

/** Where a build leaves its image: in an engine or in a repository. */
sealed interface Destination permits EngineDestination, RepositoryDestination {
  /**
   * A foundation that is at the destination.
   *
   * @param finisher adds a finish to it, and returns the result's reference
   */
  record Received(Image foundation, Function<Finish, String> finisher) {}

  /** Fails now, rather than after a long build, if the destination cannot be written to. */
  default void checkWritable() {}

  /**
   * Copies a foundation here. One with no fingerprint is an unchanged base.
   *
   * @param base where its lower layers are already stored, if that is known
   */
  Received receive(Image foundation, Optional<StoredImage> base, Optional<Fingerprint> fingerprint);
}
