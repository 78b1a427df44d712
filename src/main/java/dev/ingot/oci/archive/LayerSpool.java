package dev.ingot.oci.archive;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.store.LayoutStore;
import dev.ingot.oci.store.Store;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.SafeFiles;
import dev.ingot.system.Streams;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.function.BiConsumer;

/** Keeps layers on disk while an image is exported. No name from an archive is used as a path. */
final class LayerSpool {

  private final Path scratch;
  private final LayoutStore store;
  private final Compression compression;
  private final BiConsumer<Store, Descriptor> onReady;

  /** {@code onReady} is called as soon as each compressed layer is complete. */
  LayerSpool(
      Path scratch,
      Cleanup cleanup,
      Compression compression,
      BiConsumer<Store, Descriptor> onReady) {
    this.scratch = scratch;
    this.store = new LayoutStore(scratch.resolve("spool"), cleanup);
    this.compression = compression;
    this.onReady = onReady;
  }

  /** A temporary layout with the compressed layers. */
  Store store() {
    return store;
  }

  NewLayer compress(SafeFiles.Content tar) {
    NewLayer layer = NewLayer.write(scratch.resolve("partial"), compression, tar);
    add(layer.blob());
    return layer;
  }

  /** For a layer that is compressed already. */
  Descriptor keep(Compression kind, SafeFiles.Content content) throws IOException {
    Descriptor blob = write(kind.mediaType(), content);
    add(blob);
    return blob;
  }

  /** For a layer whose fate is not known yet. {@link #fileOf} finds it again. */
  Descriptor setAside(SafeFiles.Content tar) throws IOException {
    Descriptor blob = write(MediaTypes.LAYER, tar);
    Files.move(scratch.resolve("partial"), fileOf(blob), StandardCopyOption.REPLACE_EXISTING);
    return blob;
  }

  Path fileOf(Descriptor setAside) {
    return scratch.resolve(setAside.digest().hex());
  }

  private Descriptor write(String mediaType, SafeFiles.Content content) throws IOException {
    Path partial = scratch.resolve("partial");
    MessageDigest hasher = Digest.hasher();
    try (OutputStream out =
        new BufferedOutputStream(
            new DigestOutputStream(Files.newOutputStream(partial), hasher), Streams.BUFFER_BYTES)) {
      content.writeTo(out);
    }
    return new Descriptor(mediaType, Digest.of(hasher), Files.size(partial));
  }

  private void add(Descriptor blob) {
    try {
      store.adopt(scratch.resolve("partial"), blob.digest());
    } catch (IOException e) {
      throw Failure.io("keep a layer in " + scratch, e);
    }
    onReady.accept(store, blob);
  }
}
