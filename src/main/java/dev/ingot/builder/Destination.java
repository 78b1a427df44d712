package dev.ingot.builder;

import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Finish;
import dev.ingot.oci.Image;
import dev.ingot.oci.store.StoredImage;
import java.util.Optional;

/**
 * Where a build leaves its image.
 *
 * @param <T> a foundation that is there
 */
interface Destination<T> {
  /** Fails now if it would fail after a long build. */
  void checkOpen();

  /** Whether an image in the engine is quicker to have here than one in a repository. */
  boolean isEngine();

  /**
   * Brings a foundation here. One with no fingerprint is an unchanged base.
   *
   * @param base where its lower layers are stored already, if that is known
   */
  T receive(Image foundation, Optional<StoredImage> base, Optional<Fingerprint> fingerprint);

  /** Lays the finish, and returns the result's reference. */
  String finish(Finish planned, T foundation);
}
