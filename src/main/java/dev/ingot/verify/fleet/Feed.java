package dev.ingot.verify.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Cleanup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A session's standard input. On a signal all feeds end at once, not each in its turn. */
final class Feed extends InputStream {
  private static final long SIGNAL_CHECK_MILLIS = 200;

  private final Cleanup cleanup;
  private final Deque<ByteArrayInputStream> waiting = new ArrayDeque<>();
  private @Nullable Instant ended;

  Feed(Cleanup cleanup) {
    this.cleanup = cleanup;
  }

  synchronized void send(String text) {
    waiting.add(new ByteArrayInputStream(text.getBytes(UTF_8)));
    notifyAll();
  }

  /** Ends the input after what was sent, and returns how long ago it first ended. */
  synchronized Duration end() {
    if (ended == null) {
      ended = Instant.now();
    }
    notifyAll();
    return Duration.between(ended, Instant.now());
  }

  @Override
  public synchronized int read(byte[] buffer, int offset, int length) throws IOException {
    while (waiting.isEmpty()) {
      if (ended != null || cleanup.isStopping()) {
        end();
        return -1;
      }
      try {
        wait(SIGNAL_CHECK_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("interrupted", e);
      }
    }
    int count = waiting.element().read(buffer, offset, length);
    waiting.removeIf(text -> text.available() == 0);
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }
}
