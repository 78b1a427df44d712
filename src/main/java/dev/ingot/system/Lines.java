package dev.ingot.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Splits a stream into lines in bounded memory, whatever it contains. */
public final class Lines {
  /** A longer line arrives in pieces. */
  private static final int MAX_LINE_BYTES = 2 << 20;

  private Lines() {}

  /** Passes on each line without its line feed. Bytes that are not UTF-8 become U+FFFD. */
  public static void forEach(InputStream stream, Consumer<String> lines) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] buffer = new byte[64 << 10];
    for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
      int start = 0;
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\n') {
          line.write(buffer, start, i - start);
          flush(line, lines);
          start = i + 1;
        }
      }
      line.write(buffer, start, count - start);
      if (line.size() >= MAX_LINE_BYTES) {
        flush(line, lines);
      }
    }
    if (line.size() > 0) {
      flush(line, lines);
    }
  }

  private static void flush(ByteArrayOutputStream line, Consumer<String> lines) {
    lines.accept(line.toString(UTF_8));
    line.reset();
  }
}
