package dev.ingot.verify.probe;

import dev.ingot.check.Output;
import dev.ingot.system.Text;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads what {@code probe.sh} prints. Only a fragment whose every marker arrived in order counts,
 * so a banner, a cut connection or a killed shell never yields partial evidence.
 */
final class Transcript {

  private static final Duration GRACE = Duration.ofSeconds(15);
  private static final Duration TRANSFER_LIMIT = Duration.ofMinutes(2);

  /** Exit statuses after SIGKILL and SIGTERM. The sender may be the machine, short of memory. */
  private static final Set<String> KILLED = Set.of("137", "143");

  private enum Marker {
    BEGIN,
    STDOUT,
    STDERR,
    END
  }

  private final String mark;
  private final List<Fragment> fragments;
  private final Consumer<Fragment.Outcome> outcomes;
  private final Supplier<Capture> captures;
  private Capture stdout;
  private Capture stderr;
  private int concluded;
  private Marker awaited = Marker.BEGIN;
  private long started;

  Transcript(
      String mark,
      List<Fragment> fragments,
      Supplier<Capture> captures,
      Consumer<Fragment.Outcome> outcomes) {
    this.mark = mark;
    this.fragments = fragments;
    this.outcomes = outcomes;
    this.captures = captures;
    this.stdout = captures.get();
    this.stderr = captures.get();
  }

  /** Takes a line. If it was a marker, returns how long the next one may take. */
  Optional<Duration> accept(String line) {
    if (remaining().isEmpty()) {
      return Optional.empty();
    }
    if (!line.startsWith(mark) || !line.startsWith(" " + Text.enumName(awaited), mark.length())) {
      if (awaited == Marker.STDERR || awaited == Marker.END) {
        (awaited == Marker.STDERR ? stdout : stderr).add(line, fragments.get(concluded));
      }
      return Optional.empty();
    }
    Fragment fragment = fragments.get(concluded);
    awaited =
        switch (awaited) {
          case BEGIN -> {
            started = System.nanoTime();
            yield Marker.STDOUT;
          }
          case STDOUT -> Marker.STDERR;
          case STDERR -> Marker.END;
          case END -> {
            deliver(conclude(fragment, line.substring(line.lastIndexOf(' ') + 1)));
            yield Marker.BEGIN;
          }
        };
    return Optional.of(awaited == Marker.STDOUT ? fragment.timeout().plus(GRACE) : TRANSFER_LIMIT);
  }

  /** Call when the shell has ended. Concludes at least one fragment, if it ran none to its end. */
  void finish(String reason) {
    if (awaited != Marker.BEGIN) {
      awaited = Marker.BEGIN;
      stdout.finish();
      stderr.finish();
      deliver(Fragment.Outcome.lost("its shell was lost: " + reason));
    } else if (concluded == 0) {
      List.copyOf(remaining())
          .forEach(each -> deliver(Fragment.Outcome.lost("cannot start a shell: " + reason)));
    }
  }

  /** The fragments that never began. */
  List<Fragment> remaining() {
    return fragments.subList(concluded, fragments.size());
  }

  private void deliver(Fragment.Outcome outcome) {
    concluded++;
    outcomes.accept(outcome);
  }

  private Fragment.Outcome conclude(Fragment fragment, String ending) {
    boolean flooded = stdout.overflowed() || stderr.overflowed();
    boolean exited = ending.matches("[0-9]{1,3}") && !KILLED.contains(ending);
    Optional<String> trouble = Optional.empty();
    if (flooded) {
      trouble =
          Optional.of("printed more than the limit of %d MB".formatted(fragment.maxBytes() >> 20));
    } else if (ending.equals("timeout")) {
      trouble = Optional.of("did not finish within " + fragment.timeout().toSeconds() + " s");
    } else if (!exited) {
      trouble = Optional.of("its shell was killed");
    }
    Output output =
        new Output(
            exited ? Integer.parseInt(ending) : -1, stdout.text(), stderr.text(), stdout.finish());
    stderr.finish();
    stdout = captures.get();
    stderr = captures.get();
    return new Fragment.Outcome(output, trouble, Duration.ofNanos(System.nanoTime() - started));
  }
}
