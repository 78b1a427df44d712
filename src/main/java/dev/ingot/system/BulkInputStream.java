package dev.ingot.system;

import java.io.IOException;
import java.io.InputStream;

/** A stream whose every read and skip goes through one method, so that none escapes its notice. */
public abstract class BulkInputStream extends InputStream {
  /** Reads at least one byte, or returns -1. {@code length} is positive. */
  protected abstract int readSome(byte[] buffer, int offset, int length) throws IOException;

  @Override
  public final int read(byte[] buffer, int offset, int length) throws IOException {
    return length == 0 ? 0 : readSome(buffer, offset, length);
  }

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readSome(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }
}
