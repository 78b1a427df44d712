package dev.ingot.engine;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.archive.Archives;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Moves images between an engine and a store, and proves that the same config arrived. */
public final class ImageTransfer {
  private final Invocation invocation;
  private final Engine engine;
  private final Archives archives;

  public ImageTransfer(Invocation invocation, Engine engine) {
    this.invocation = invocation;
    this.engine = engine;
    this.archives = new Archives(invocation);
  }

  /** Returns {@code image} in the engine, pulling or loading it only if it is not there yet. */
  public EngineImage ensure(Image image) {
    return image instanceof StoredImage stored ? fetch(stored) : (EngineImage) image;
  }

  private EngineImage fetch(StoredImage image) {
    Digest expected = image.configDigest();
    // Docker's containerd store finds no image by its config's digest, so a name stands for it.
    String name = "localhost/ingot/imported:" + expected.hex();
    return engine
        .inspect(expected.toString())
        .or(() -> engine.inspect(name))
        .or(() -> pull(image))
        .filter(found -> found.configDigest().equals(expected))
        .orElseGet(() -> load(image, name));
  }

  /** Puts {@code image} into a store, under no tag. */
  public StoredImage export(EngineImage image, Store into, ExportOptions exportOptions) {
    StoredImage stored = engine.save(image, archive -> archives.read(archive, into, exportOptions));
    requireSame(image.configDigest(), stored.config().digest());
    return stored;
  }

  /** The engine's own pull fetches only the layers that it lacks. */
  private Optional<EngineImage> pull(StoredImage image) {
    if (!(image.reference() instanceof RegistryReference reference)) {
      return Optional.empty();
    }
    invocation.progress().note("Pulling " + reference);
    try {
      return Optional.of(engine.pull(reference.toString()));
    } catch (Failure e) {
      // The engine knows nothing of --ca or --insecure-registry, but our own connections do.
      invocation.cleanup().throwIfStopping();
      invocation.progress().note(engine.kind() + " cannot pull it, so Ingot hands it over");
      return Optional.empty();
    }
  }

  private EngineImage load(StoredImage image, String name) {
    AtomicReference<RuntimeException> cut = new AtomicReference<>();
    try {
      Pipe pipe = Pipe.open();
      try (InputStream archive = Channels.newInputStream(pipe.source())) {
        Threads.inBackground(() -> write(image, name, Channels.newOutputStream(pipe.sink()), cut));
        try {
          engine.load(archive);
        } catch (Failure e) {
          cut.compareAndSet(
              null, e); // The engine's complaint counts only if our archive was whole.
        }
      }
    } catch (IOException e) {
      throw Failure.io("load " + image.reference(), e);
    }
    RuntimeException failure = cut.get();
    if (failure != null) {
      throw failure;
    }
    EngineImage loaded =
        engine
            .inspect(name)
            .orElseThrow(
                () -> Failure.environment(engine.kind() + " did not keep " + image.reference()));
    requireSame(image.config().digest(), loaded.configDigest());
    return loaded;
  }

  private void write(
      StoredImage image, String name, OutputStream out, AtomicReference<RuntimeException> cut) {
    try {
      archives.write(image, name, out);
    } catch (RuntimeException e) {
      cut.compareAndSet(null, e);
    } finally {
      Sockets.close(out);
    }
  }

  private void requireSame(Digest sent, Digest arrived) {
    if (!sent.equals(arrived)) {
      throw Failure.environment(
          "%s changed the image in transit: its config was %s and is now %s"
              .formatted(engine, sent, arrived));
    }
  }
}
