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
  private static final Duration LAST_WORDS = Duration.ofSeconds(30);
  private static final int USUAL_BYTES = 4 << 20;
  private static final int LOG_BYTES = 256 << 20;

  public static Fragment of(String script, Duration timeout, Set<Probe.Option> traits) {
    return new Fragment(
        script,
        traits.contains(Probe.Option.KEEPS_ITS_OWN_TIME) ? timeout.plus(LAST_WORDS) : timeout,
        traits.contains(Probe.Option.LONG_OUTPUT));
  }

  int maxBytes() {
    return isLong ? LOG_BYTES : USUAL_BYTES;
  }

  /**
   * How a fragment went.
   *
   * @param trouble why the output is not whole, and so must not be judged
   */
  public record Outcome(Output output, Optional<String> trouble, Duration took) {
    public static Outcome lost(String reason) {
      return new Outcome(new Output(-1, "", ""), Optional.of(reason), Duration.ZERO);
    }
  }
}
