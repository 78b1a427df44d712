package dev.ingot.oci.archive;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.registry.RegistryStore;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Progress;
import dev.ingot.system.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.apache.commons.io.function.IOBiConsumer;

/**
 * Converts between stores and the tar streams of an engine's {@code save} and {@code load}. The
 * config's bytes are not changed, so an image keeps its id. Neither stream is closed.
 */
public final class Archives {
  private final Invocation invocation;

  public Archives(Invocation invocation) {
    this.invocation = invocation;
  }

  /**
   * Puts the one image of a Docker or OCI archive into a store, under a new OCI manifest and no
   * tag. A registry gets each layer while the next is compressed. A layout, whose unused blobs are
   * never deleted, gets nothing until the whole archive is verified.
   *
   * <p>Podman may rewrite a config when it saves an image in a format other than the image's own.
   */
  public StoredImage read(InputStream saveTar, Store into, ExportOptions options) {
    return read((files, transfer) -> files.readAll(saveTar, transfer), into, options);
  }

  /** The same for an OCI layout with uncompressed layers, in which existing ones may be empty. */
  public StoredImage read(Path layout, Store into, ExportOptions options) {
    return read((files, transfer) -> files.readAll(layout, transfer), into, options);
  }

  private StoredImage read(
      IOBiConsumer<ArchiveFiles, Progress.Transfer> reader, Store into, ExportOptions options) {
    Copier copier = new Copier(invocation);
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory();
        Workers uploaders = new Workers(Copier.PARALLEL_BLOBS)) {
      List<Future<?>> uploads = new ArrayList<>();
      BiConsumer<Store, Descriptor> upload =
          (from, blob) ->
              uploads.add(
                  uploaders.submit(
                      Executors.callable(() -> copier.copyBlobs(from, List.of(blob), into))));
      options
          .base()
          .ifPresent(
              base ->
                  base.layersByDiffId()
                      .values()
                      .forEach(layer -> upload.accept(base.store(), layer)));
      LayerSpool spool =
          new LayerSpool(
              scratch.value(),
              invocation.cleanup(),
              options.compression(),
              into instanceof RegistryStore ? upload : (from, blob) -> {});
      ArchiveFiles files = new ArchiveFiles(spool, options);
      String title = options.split().isPresent() ? "Reading layers" : "Compressing layers";
      try (Progress.Transfer transfer = invocation.progress().transfer(title, -1)) {
        reader.accept(files, transfer);
      }
      options
          .split()
          .ifPresent(any -> invocation.progress().note("Splitting the steps' layers by package"));
      StoredImage image = ArchivedImage.in(files).assemble(files, options);
      uploads.forEach(Workers::await);
      return copier.copy(image, into);
    } catch (IOException e) {
      throw Failure.io("read the image's archive", e);
    }
  }

  /** Writes an archive that Docker and Podman load as {@code name}. */
  public void write(StoredImage image, String name, OutputStream out) {
    RegistryReference parsed = RegistryReference.parse(name);
    try {
      ArchiveWriter.write(invocation, image, parsed.withTag(parsed.tag().orElse("latest")), out);
    } catch (IOException e) {
      throw Failure.io("write the archive of " + image.reference(), e);
    }
  }
}
