package dev.ingot.engine;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Image;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.system.Failure;
import dev.ingot.system.Progress;
import dev.ingot.system.Sh;
import java.io.File;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the image that an IMAGE argument names, in the engine or in a store. */
public record ImageFinder(Engines engines, Stores stores, Progress progress) {
  /** Starts connecting to the engine, if finding {@code name} will need it. */
  public static void prepare(String name, Engines engines) {
    if (!name.startsWith("oci:") && !name.contains("@")) {
      engines.connectInBackground();
    }
  }

  /**
   * Like an engine's {@code run}, prefers the engine's image to the registry's of that name.
   *
   * @param platform called only if an index has several platforms
   */
  public Image find(String name, Supplier<Optional<Platform>> platform) {
    Optional<EngineImage> local = inEngine(name);
    return local.isPresent() ? local.get() : inStore(name, platform);
  }

  /** The engine's image, unless the registry has the same image and therefore its results. */
  public Optional<EngineImage> onlyInEngine(String name) {
    return inEngine(name).filter(image -> !registryHas(name, image));
  }

  /** The image in a registry or an OCI layout. The engine's images are ignored. */
  public StoredImage inStore(String name, Supplier<Optional<Platform>> platform) {
    Reference reference = Reference.parse(name);
    Manifest top = stores.manifest(reference);
    if (top.isImage()) { // An image of another platform may still run, under emulation.
      return stores.images(reference).get(0);
    }
    return stores.resolve(
        reference,
        onlyPlatform(top)
            .or(platform)
            .or(() -> engines.find().map(Engine::platform))
            .orElseGet(Platform::current));
  }

  private Optional<EngineImage> inEngine(String name) {
    // A profile's file name is a valid reference too, and would be looked up on Docker Hub.
    if (name.matches("[^:]*\\.ya?ml") && new File(name).isFile()) {
      throw Failure.input(
          "%s is a file, not an image. Use the name that this command prints: ingot build %s"
              .formatted(name, Sh.quote(name)));
    }
    if (!(Reference.parse(name) instanceof RegistryReference reference)
        || reference.digest().isPresent()) {
      return Optional.empty();
    }
    if (!reference.registry().equals("localhost")) {
      return engines.find().flatMap(engine -> engine.inspect(name));
    }
    Engine engine = engines.require("finding " + name);
    Optional<EngineImage> image = engine.inspect(name);
    if (image.isEmpty()) {
      throw Failure.input(
          "%s has no image %s. Build it first, or choose another --engine"
              .formatted(engine.kind(), name));
    }
    return image;
  }

  /** Whether {@code name} is in a registry, and refers to the same image there. */
  private boolean registryHas(String name, EngineImage image) {
    RegistryReference reference = RegistryReference.parse(name);
    if (reference.registry().equals("localhost") || !name.startsWith(reference.registry() + "/")) {
      return false;
    }
    try {
      return stores.images(reference).stream()
          .anyMatch(stored -> stored.configDigest().equals(image.configDigest()));
    } catch (Unavailable e) {
      if (e.getCause() instanceof UnknownHostException) { // The registry in the name may not exist.
        progress.warn(
            "using the engine's image, without any results attached in the registry: "
                + e.getMessage());
      } else if (e.unreachable()) {
        throw Failure.environment(
            "%s\nA failure may be attached to %s there. Try again later, or if it was never pushed, tag it as localhost/NAME."
                .formatted(e.getMessage(), name));
      }
      return false;
    }
  }

  /** Docker wraps even a single image in an index, with attestations of platform "unknown". */
  private static Optional<Platform> onlyPlatform(Manifest index) {
    List<Platform> offered =
        index.entries().stream()
            .flatMap(entry -> entry.platform().stream())
            .filter(platform -> !platform.os().equals("unknown"))
            .distinct()
            .toList();
    return offered.size() == 1 ? Optional.of(offered.get(0)) : Optional.empty();
  }
}
