package dev.ingot.verify.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One stream of one fragment, in bounded memory. Most of a long log goes to a file. */
final class Capture {
  private static final int CHARS_KEPT_ON_OVERFLOW = 1000;
  private static final int LOG_CHARS_IN_MEMORY = 256 << 10;

  private final Invocation invocation;
  private final StringBuilder text = new StringBuilder();
  private long bytes;
  private boolean overflowed;
  private @Nullable Path file;
  private @Nullable OutputStream rest;

  Capture(Invocation invocation) {
    this.invocation = invocation;
  }

  void add(String line, Fragment fragment) {
    if (overflowed) {
      return;
    }
    // The shell cuts at a count of bytes. Malformed ones count threefold, which errs on the safe
    // side.
    byte[] encoded = line.getBytes(UTF_8);
    bytes += encoded.length + 1;
    overflowed = bytes - 1 > fragment.maxBytes();
    if (fragment.isLong() && text.length() >= LOG_CHARS_IN_MEMORY) {
      spill(encoded);
    } else {
      text.append(line).append('\n');
    }
  }

  boolean overflowed() {
    return overflowed;
  }

  String text() {
    if (overflowed) {
      // Half of a secret could not be redacted, so the word that is cut is dropped.
      return text.substring(0, CHARS_KEPT_ON_OVERFLOW).replaceFirst("\\S++\\z", "");
    }
    return text.substring(
        0, Math.max(0, text.length() - 1)); // The last line feed belongs to the marker.
  }

  /**
   * Ends the capture, and returns the file with the lines after {@link #text}, if there are any.
   */
  Optional<Path> finish() {
    try {
      if (rest != null) {
        rest.close();
      }
      return Optional.ofNullable(file);
    } catch (IOException e) {
      throw Failure.io("write " + file, e);
    }
  }

  private void spill(byte[] line) {
    try {
      if (rest == null) {
        file = invocation.scratchDirectory().value().resolve("output");
        rest = new BufferedOutputStream(Files.newOutputStream(file));
      }
      rest.write(line);
      rest.write('\n');
    } catch (IOException e) {
      throw Failure.io("write " + file, e);
    }
  }
}
