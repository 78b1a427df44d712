package dev.ingot.oci.store;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Reference;
import dev.ingot.system.BulkInputStream;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;

/**
 * Holds a blob to its size and digest. It fails instead of handing over the last bytes, so no
 * reader ever has the whole of a wrong blob.
 *
 * <p>It throws {@link Failure} only, which a writer cannot mistake for trouble of its own.
 */
public final class VerifiedStream extends BulkInputStream {
  private final InputStream source;
  private final Descriptor blob;
  private final String what;
  private final MessageDigest hasher = Digest.hasher();
  private long position;
  private boolean verified;

  private VerifiedStream(InputStream source, Descriptor blob, String what) {
    this.source = source;
    this.blob = blob;
    this.what = what;
  }

  public static InputStream of(InputStream source, Descriptor blob, Reference place) {
    return new VerifiedStream(source, blob, "blob " + blob.digest() + " of " + place);
  }

  @Override
  protected int readSome(byte[] buffer, int offset, int length) {
    if (verified) {
      return -1;
    }
    try {
      int count = source.read(buffer, offset, length);
      if (count > 0) {
        hasher.update(buffer, offset, count);
        position += count;
      }
      if (count < 0 || position >= blob.size()) {
        verify();
      }
      return count;
    } catch (IOException e) {
      throw Failure.io("read " + what, e);
    }
  }

  private void verify() throws IOException {
    if (position != blob.size() || source.read() >= 0) {
      throw Failure.environment(what + " is corrupt: its size is not " + blob.size() + " bytes");
    }
    Digest found = Digest.of(hasher);
    if (!found.equals(blob.digest())) {
      throw Failure.environment(what + " is corrupt: its digest is " + found);
    }
    verified = true;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
