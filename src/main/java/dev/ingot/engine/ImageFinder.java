package dev.ingot.engine;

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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
   * The image for each platform. Like an engine's {@code run}, it prefers the engine's image to the
   * registry's of that name, unless the registry has an index that lists that image.
   */
  public Map<Platform, Supplier<Image>> findAll(String name) {
    Optional<EngineImage> local = inEngine(name);
    if (local.isEmpty()
        || (registryHas(name, local.get(), false)
            && stores.platforms(Reference.parse(name)).size() > 1)) {
      return allInStore(name);
    }
    return Map.of(local.get().platform(), local::get);
  }

  /** One image. If the registry has the engine's image too, its copy, which has a manifest. */
  public Image find(String name, Supplier<Optional<Platform>> platform) {
    Optional<EngineImage> local = onlyInEngine(name, false);
    return local.isPresent() ? local.get() : inStore(name, platform);
  }

  /** Like {@link #inStore}, for every platform. An image is read when it is asked for. */
  public Map<Platform, Supplier<Image>> allInStore(String name) {
    Reference reference = Reference.parse(name);
    List<Platform> platforms =
        stores.manifest(reference).isIndex() ? stores.platforms(reference) : List.of();
    if (platforms.isEmpty()) {
      StoredImage image = stores.images(reference).get(0);
      return Map.of(image.platform(), () -> image);
    }
    Map<Platform, Supplier<Image>> images = new LinkedHashMap<>();
    platforms.forEach(it -> images.put(it, () -> stores.resolve(reference, it)));
    return images;
  }

  /**
   * The engine's image, unless the registry has the same image and therefore its results.
   *
   * @param mustAnswer whether to fail, or only warn, if the registry cannot be read
   */
  public Optional<EngineImage> onlyInEngine(String name, boolean mustAnswer) {
    return inEngine(name).filter(image -> !registryHas(name, image, mustAnswer));
  }

  /**
   * The image in the registries that the engine knows it from, wherever their tags point now. Only
   * the repository in {@code name} must answer, as the engine also remembers ones that are gone.
   */
  public List<StoredImage> copiesOf(String name, EngineImage image) {
    List<StoredImage> copies = new ArrayList<>();
    Set<String> unreadable = new HashSet<>();
    for (String known :
        image.repoDigests().stream().filter(it -> it.contains("@sha256:")).toList()) {
      RegistryReference copy = RegistryReference.parse(known);
      if (namesRegistry(known) && !unreadable.contains(copy.name())) {
        read(copy, copy.name().equals(Reference.parse(name).name()))
            .ifPresentOrElse(copies::addAll, () -> unreadable.add(copy.name()));
      }
    }
    return copies.stream().filter(it -> it.configDigest().equals(image.configDigest())).toList();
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
      Optional<EngineImage> image = engines.find().flatMap(engine -> engine.inspect(name));
      if (image.isEmpty() && !name.contains("/")) {
        progress.note(
            "%s has no registry in its name, so it means %s. Ingot's own builds are named localhost/ingot/NAME"
                .formatted(name, reference));
      }
      return image;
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
  private boolean registryHas(String name, EngineImage image, boolean mustAnswer) {
    if (!namesRegistry(name)) {
      return false;
    }
    Reference reference = Reference.parse(name);
    List<StoredImage> stored = read(reference, mustAnswer).orElse(List.of());
    boolean same = stored.stream().anyMatch(it -> it.configDigest().equals(image.configDigest()));
    if (!same && !stored.isEmpty()) {
      StoredImage other =
          stored.stream()
              .filter(it -> image.platform().matches(it.platform()))
              .findFirst()
              .orElse(stored.get(0));
      progress.warn(
          "using the engine's %s (config %s), but in the registry that tag is another image (config %s). For that one, name %s"
              .formatted(
                  name,
                  image.configDigest(),
                  other.configDigest(),
                  reference.withDigest(stores.manifest(reference).digest())));
    }
    return same;
  }

  /** Whether the name starts with a registry, and so is not merely a name in an engine. */
  public static boolean namesRegistry(String name) {
    String registry = RegistryReference.parse(name).registry();
    return !registry.equals("localhost") && name.startsWith(registry + "/");
  }

  /** No images if the registry says that it has none, and no list if it cannot be read. */
  private Optional<List<StoredImage>> read(Reference reference, boolean mustAnswer) {
    try {
      return Optional.of(stores.has(reference) ? stores.images(reference) : List.of());
    } catch (Failure e) {
      if (mustAnswer) {
        throw Failure.environment(
            "%s\nA failure may be attached to %s there. Try again once it can be read, or if it was never pushed, tag it as localhost/NAME."
                .formatted(e.getMessage(), reference));
      }
      progress.warn(
          "using the engine's image, without its state in the registry: " + e.getMessage());
      return Optional.empty();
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
