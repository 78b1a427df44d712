package dev.ingot.engine;

import dev.ingot.oci.Manifest;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.Stores;
import dev.ingot.system.Failure;
import dev.ingot.system.Sh;
import java.io.File;
import java.util.Optional;

/** What an IMAGE argument turned out to name. Its tag is resolved once, and then never again. */
public sealed interface NamedImage {
  /** As the user wrote it. */
  String name();

  /** An image in the engine. */
  record InEngine(String name, Engine engine, EngineImage image) implements NamedImage {}

  /** An image or an index in a registry or a layout. */
  record InStore(String name, Reference reference, Manifest top) implements NamedImage {}

  /** Gets the engine ready meanwhile, if {@link #find} will ask it. */
  static void lookAhead(String name, Engines engines) {
    if (!name.startsWith("oci:") && !name.contains("@")) {
      engines.connectInBackground();
    }
  }

  /** Like an engine's {@code run}, prefers the engine's image to the registry's of that name. */
  static NamedImage find(String name, Engines engines, Stores stores) {
    // A profile's file name is a valid reference too, and would be sought on Docker Hub.
    if (name.matches("[^:]*\\.ya?ml") && new File(name).isFile()) {
      throw Failure.input(
          "%s is a file, not an image. Give the name that this prints: ingot build %s"
              .formatted(name, Sh.quote(name)));
    }
    Reference reference = Reference.parse(name);
    if (reference instanceof RegistryReference named && named.digest().isEmpty()) {
      boolean onlyLocal = named.registry().equals("localhost");
      Optional<Engine> engine =
          onlyLocal ? Optional.of(engines.require("finding " + name)) : engines.find();
      Optional<EngineImage> image = engine.flatMap(found -> found.inspect(name));
      if (image.isPresent()) {
        return new InEngine(name, engine.get(), image.get());
      }
      if (onlyLocal) {
        throw Failure.input(
            "%s has no image %s. Build it first, or choose another --engine"
                .formatted(engine.get().kind(), name));
      }
    }
    return new InStore(name, reference, stores.manifest(reference));
  }
}
