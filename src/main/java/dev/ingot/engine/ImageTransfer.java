package dev.ingot.engine;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.archive.Archives;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.layer.LayerDigests;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;

/** Moves images between an engine and a store, and checks that the config is unchanged. */
public final class ImageTransfer {
  /**
   * Pull errors that come from the engine's own network, CAs or decompressor, and refuse nothing.
   */
  private static final Pattern CANNOT_FETCH =
      Pattern.compile(
          "x509: |tls: |HTTP response to HTTPS client|dial tcp|proxyconnect|pinging container registry|/v2/\"?: |invalid tar header");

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

  /**
   * Like {@link #ensure}, for a result that will name the image's manifest. If the engine got the
   * same config some other way, it has never seen this manifest's layers, so they are read once.
   */
  public EngineImage ensureChecked(Image image) {
    if (!(image instanceof StoredImage stored)) {
      return (EngineImage) image;
    }
    Digest manifest = stored.manifest().digest();
    Path checked =
        invocation.environment().stateDirectory().resolve("checked").resolve(manifest.hex());
    Optional<EngineImage> present = present(stored);
    if (present.isPresent()
        && !Files.exists(checked)
        && present.get().repoDigests().stream().noneMatch(it -> it.endsWith("@" + manifest))) {
      LayerDigests.require(stored, invocation.progress());
    }
    EngineImage ready = present.orElseGet(() -> transfer(stored));
    try {
      PathUtils.touch(checked);
    } catch (IOException e) {
      // The next run reads the layers again.
    }
    return ready;
  }

  private EngineImage fetch(StoredImage image) {
    return present(image).orElseGet(() -> transfer(image));
  }

  private Optional<EngineImage> present(StoredImage image) {
    engine.ownImages().noteUse(importedName(image));
    return engine
        .find(image)
        .or(() -> engine.inspect(importedName(image)))
        .filter(found -> found.configDigest().equals(image.configDigest()));
  }

  private EngineImage transfer(StoredImage image) {
    return pull(image)
        .filter(found -> found.configDigest().equals(image.configDigest()))
        .orElseGet(() -> load(image, importedName(image)));
  }

  /** Docker's containerd store cannot find an image by config digest, so it gets a name as well. */
  public static String importedName(StoredImage image) {
    return OwnImages.IMPORTED + image.configDigest().hex();
  }

  /** Puts {@code image} into a store, without a tag. */
  public StoredImage export(EngineImage image, Store into, ExportOptions exportOptions) {
    StoredImage stored =
        exportMissingLayers(image, into, exportOptions)
            .orElseGet(
                () -> engine.save(image, archive -> archives.read(archive, into, exportOptions)));
    if (exportOptions.split().isEmpty()) {
      requireSame(image.configDigest(), stored.config().digest());
    }
    return stored;
  }

  private Optional<StoredImage> exportMissingLayers(
      EngineImage image, Store into, ExportOptions options) {
    if (options.existing().isEmpty() || options.listsFiles()) {
      return Optional.empty();
    }
    try (Cleanup.Resource<Path> layout = invocation.scratchDirectory()) {
      return engine.saveWithout(image, options.existing().keySet(), layout.value())
          ? Optional.of(archives.read(layout.value(), into, options))
          : Optional.empty();
    }
  }

  /** The engine's own pull fetches only the layers that it lacks. */
  private Optional<EngineImage> pull(StoredImage image) {
    // Podman finds a mirror by itself, and applies the signature policy of the original name.
    Reference name =
        engine.kind() == EngineKind.PODMAN
            ? image.store().origin().withDigest(image.manifest().digest())
            : image.reference();
    if (!(name instanceof RegistryReference reference)) {
      return Optional.empty();
    }
    invocation.progress().note("Pulling " + reference);
    try {
      return Optional.of(engine.pull(reference.toString()));
    } catch (Failure e) {
      // --ca and --insecure-registry apply only to Ingot's own connections, so those may work.
      invocation.cleanup().throwIfStopping();
      String error = e.getMessage();
      boolean lacksLogin =
          image.store().usedCloudLogin()
              && error.matches(
                  "(?is).*(unauthorized|unauthenticated|authentication required|no basic auth).*");
      if (!CANNOT_FETCH.matcher(error).find() && !lacksLogin) {
        throw e; // Loading the image would get around a refusal, such as a signature policy's.
      }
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
