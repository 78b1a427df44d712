package dev.ingot.http;

import java.time.Duration;

/**
 * How long to wait for a server.
 *
 * @param silence the longest time in which no byte moves
 * @param firstPause before the second attempt. Each later pause is twice as long
 */
public record Timeouts(Duration connect, Duration silence, Duration firstPause) {
  public static final Timeouts DEFAULT =
      new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(30), Duration.ofMillis(500));

  /** A registry may hash or move a whole upload before it answers. */
  private static final long COMMITTED_BYTES_PER_SECOND = 20_000_000;

  Duration answerAfter(long sentBytes) {
    return silence.plusSeconds(sentBytes / COMMITTED_BYTES_PER_SECOND);
  }
}
