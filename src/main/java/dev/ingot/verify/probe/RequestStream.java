package dev.ingot.verify.probe;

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

/**
 * The standard input of a connection that runs many scripts. On a signal all such streams end at
 * once, so that the machines clean up in parallel.
 */
public final class RequestStream extends InputStream {
  private static final long SIGNAL_CHECK_MILLIS = 200;

  private final Cleanup cleanup;
  private final Deque<ByteArrayInputStream> waiting = new ArrayDeque<>();
  private @Nullable Instant ended;

  public RequestStream(Cleanup cleanup) {
    this.cleanup = cleanup;
  }

  public synchronized void send(String text) {
    waiting.add(new ByteArrayInputStream(text.getBytes(UTF_8)));
    notifyAll();
  }

  /** Ends the input after what was sent, and returns how long ago it first ended. */
  public synchronized Duration end() {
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
