package dev.ingot.oci.layer;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.store.Store;
import dev.ingot.system.Failure;
import dev.ingot.system.SafeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;

/** A newly compressed layer. The caller owns its file. */
public record NewLayer(Path file, Descriptor blob, Digest diffId) {
  /** Compresses {@code tar} into {@code file}. */
  public static NewLayer write(Path file, Compression compression, SafeFiles.Content tar) {
    MessageDigest packed = Digest.hasher();
    MessageDigest plain = Digest.hasher();
    try {
      try (OutputStream disk = new DigestOutputStream(Files.newOutputStream(file), packed);
          OutputStream out = new DigestOutputStream(compression.into(disk), plain)) {
        tar.writeTo(out);
      }
      Descriptor blob =
          new Descriptor(compression.mediaType(), Digest.of(packed), Files.size(file));
      return new NewLayer(file, blob, Digest.of(plain));
    } catch (IOException e) {
      throw Failure.io("make a layer in " + file.getParent(), e);
    }
  }

  public void putInto(Store store) {
    if (!store.hasBlob(blob)) {
      store.putBlob(blob, this::open);
    }
  }

  private InputStream open() {
    try {
      return Files.newInputStream(file);
    } catch (IOException e) {
      throw Failure.io("read " + file, e);
    }
  }
}
