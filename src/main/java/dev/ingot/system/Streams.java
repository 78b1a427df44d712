package dev.ingot.system;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.LongConsumer;

/** Moves gigabytes, for which the JDK's 8 KB buffer costs too many system calls. */
public final class Streams {
  private static final int BUFFER_BYTES = 128 << 10;

  private Streams() {}

  public static void drain(InputStream in) throws IOException {
    copy(in, OutputStream.nullOutputStream());
  }

  public static InputStream metered(InputStream source, Progress.Transfer transfer) {
    return new BulkInputStream() {
      @Override
      protected int readSome(byte[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        transfer.advance(Math.max(count, 0));
        return count;
      }

      @Override
      public void close() throws IOException {
        source.close();
      }
    };
  }

  /** All that is read or skipped is also written to {@code copy}. */
  public static InputStream tee(InputStream source, OutputStream copy) {
    return new BulkInputStream() {
      @Override
      protected int readSome(byte[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        copy.write(buffer, offset, Math.max(count, 0));
        return count;
      }
    };
  }

  public static void copy(InputStream in, OutputStream out) throws IOException {
    copy(in, out, count -> {});
  }

  public static void copy(InputStream in, OutputStream out, LongConsumer copied)
      throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      out.write(buffer, 0, count);
      copied.accept(count);
    }
  }
}
