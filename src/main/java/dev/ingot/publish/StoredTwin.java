package dev.ingot.publish;

import dev.ingot.engine.NamedImage;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.Stores;
import dev.ingot.system.Failure;
import dev.ingot.system.Progress;
import java.net.UnknownHostException;

/** An engine's image may be only its copy of one in a registry, where its results are. */
final class StoredTwin {

  private StoredTwin() {}

  /** The image in the registry that its name points at, if that has the same content. */
  static NamedImage or(NamedImage named, Stores stores, Progress progress) {
    if (!(named instanceof NamedImage.InEngine local)) {
      return named;
    }
    RegistryReference reference = RegistryReference.parse(local.name());
    if (reference.registry().equals("localhost")
        || !local.name().startsWith(reference.registry() + "/")) {
      return named;
    }
    try {
      boolean same =
          stores.images(reference).stream()
              .anyMatch(image -> image.config().digest().equals(local.image().configDigest()));
      return same
          ? new NamedImage.InStore(local.name(), reference, stores.manifest(reference))
          : named;
    } catch (Unavailable e) {
      if (e.getCause() instanceof UnknownHostException) { // The name need not be a registry's.
        progress.warn(
            "using the engine's image, without what may be attached to it: " + e.getMessage());
      } else if (e.unreachable()) {
        throw Failure.environment(
            "%s\nA failure may be attached to %s there. Try again later, or if it was never there, tag it as localhost/NAME."
                .formatted(e.getMessage(), local.name()));
      }
      return named;
    }
  }
}
