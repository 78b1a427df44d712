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
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.IOUtils;

/** Moves images between an engine and a store, and checks that the config is unchanged. */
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
    // Docker's containerd store cannot find an image by config digest, so it gets a name as well.
    String name = "localhost/ingot/imported:" + expected.hex();
    return engine
        .inspect(expected.toString())
        .or(() -> engine.inspect(name))
        .or(() -> pull(image))
        .filter(found -> found.configDigest().equals(expected))
        .orElseGet(() -> load(image, name));
  }

  /** Puts {@code image} into a store, without a tag. */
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
      // --ca and --insecure-registry apply only to Ingot's own connections, so those may work.
      invocation.cleanup().throwIfStopping();
      invocation
          .progress()
          .note(engine.kind() + " cannot pull it, so Ingot downloads and loads it");
      return Optional.empty();
    }
  }

  private EngineImage load(StoredImage image, String name) {
    // When one end of the pipe fails, the other fails too. The first failure is the cause.
    AtomicReference<RuntimeException> firstFailure = new AtomicReference<>();
    try {
      Pipe pipe = Pipe.open();
      OutputStream out = Channels.newOutputStream(pipe.sink());
      InputStream in = Channels.newInputStream(pipe.source());
      Threads.inBackground(
          () -> runAndClose(() -> archives.write(image, name, out), out, firstFailure));
      runAndClose(() -> engine.load(in), in, firstFailure);
    } catch (IOException e) {
      throw Failure.io("load " + image.reference(), e);
    }
    RuntimeException failure = firstFailure.get();
    if (failure != null) {
      throw failure;
    }
    EngineImage loaded =
        engine
            .inspect(name)
            .orElseThrow(
                () ->
                    Failure.environment(
                        engine.kind() + " loaded " + image.reference() + " but cannot find it"));
    requireSame(image.config().digest(), loaded.configDigest());
    return loaded;
  }

  private static void runAndClose(
      Runnable work, Closeable pipeEnd, AtomicReference<RuntimeException> firstFailure) {
    try {
      work.run();
    } catch (RuntimeException e) {
      firstFailure.compareAndSet(null, e);
    } finally {
      IOUtils.closeQuietly(pipeEnd);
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
