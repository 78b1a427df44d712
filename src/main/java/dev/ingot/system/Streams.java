package dev.ingot.system;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** Helpers for streams of several gigabytes. */
public final class Streams {
  /** The JDK's default of 8 KB costs too many system calls. */
  public static final int BUFFER_BYTES = 128 << 10;

  private Streams() {}

  /** Returns the number of bytes copied. Closes neither stream. */
  public static long copy(InputStream in, OutputStream out) throws IOException {
    return IOUtils.copy(in, out, BUFFER_BYTES);
  }

  /** Reports the size of each read to {@code onRead}. */
  public static InputStream metered(InputStream source, LongConsumer onRead) {
    return new ProxyInputStream(source) {
      @Override
      protected void afterRead(int count) {
        onRead.accept(Math.max(count, 0));
      }
    };
  }
}
