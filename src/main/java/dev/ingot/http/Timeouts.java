package dev.ingot.http;

import java.time.Duration;

/**
 * How long to wait for a server.
 *
 * @param idle the longest time without any data sent or received
 * @param firstDelay the delay before the second attempt. Each later delay is twice as long
 */
public record Timeouts(Duration connect, Duration idle, Duration firstDelay) {
  public static final Timeouts DEFAULT =
      new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(30), Duration.ofMillis(500));

  /** A registry may hash or move a whole upload before it answers. */
  private static final long COMMITTED_BYTES_PER_SECOND = 20_000_000;

  /** Nexus, as a proxy, downloads a whole blob before it sends any of it. */
  private static final long FETCHED_BYTES_PER_SECOND = 2_000_000;

  Duration responseTimeout(Request request) {
    long sentBytes = request.body().map(Request.Body::size).orElse(0L);
    return idle.plusSeconds(
        sentBytes / COMMITTED_BYTES_PER_SECOND + request.fetchedBytes() / FETCHED_BYTES_PER_SECOND);
  }
}
