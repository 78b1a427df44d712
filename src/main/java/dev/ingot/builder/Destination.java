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

  /**
   * How a foundation came about.
   *
   * @param fingerprint what it is stored under where it comes from
   * @param baseLayers how many of its layers are its base's
   */
  record Source(Fingerprint fingerprint, int baseLayers) {}

  /** Fails now, rather than after a long build, if the destination cannot be written to. */
  default void checkWritable() {}

  /**
   * Copies a foundation here. It is not one that Ingot's steps built unless it has a {@code
   * source}.
   *
   * @param base where its lower layers are already stored, if that is known
   */
  Received receive(Image foundation, Optional<StoredImage> base, Optional<Source> source);
}
