package dev.ingot.verify.probe;

import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * One script of a probe, and how long it may take.
 *
 * @param isLong whether it may print a whole log
 */
public record Fragment(String script, Duration timeout, boolean isLong) {
  private static final Duration GRACE = Duration.ofSeconds(30);
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_LOG_BYTES = 256 << 20;

  public static Fragment of(String script, Duration timeout, Set<Probe.Option> options) {
    return new Fragment(
        script,
        options.contains(Probe.Option.ENFORCES_TIMEOUT) ? timeout.plus(GRACE) : timeout,
        options.contains(Probe.Option.LONG_OUTPUT));
  }

  int maxBytes() {
    return isLong ? MAX_LOG_BYTES : MAX_BYTES;
  }

  /**
   * The result of running a fragment.
   *
   * @param error why the output is incomplete, and so must not be judged
   */
  public record Outcome(Output output, Optional<String> error, Duration took) {
    public static Outcome lost(String reason) {
      return new Outcome(new Output(-1, "", ""), Optional.of(reason), Duration.ZERO);
    }
  }
}
