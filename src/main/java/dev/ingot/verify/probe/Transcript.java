package dev.ingot.verify.probe;

import dev.ingot.check.Output;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Lines;
import dev.ingot.system.Text;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads a shell's output, which is framed by marker lines:
 *
 * <pre>
 * MARK begin                probe.sh prints these four for each fragment
 * MARK stdout               followed by the fragment's output
 * MARK stderr               followed by its errors
 * MARK end STATUS
 * MARK exit ERRORS STATUS   only on a connection that runs many scripts, with its own mark
 * </pre>
 *
 * <p>A fragment counts only if all its markers arrived in order, so a banner, a lost connection or
 * a killed shell never yields partial evidence. Each script has a new mark, so the image's
 * fragments cannot forge the output of the machine's.
 */
public final class Transcript {
  public static final String TIMED_OUT = "no answer in time";

  private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration GRACE = Duration.ofSeconds(15);
  private static final Duration TRANSFER_TIMEOUT = Duration.ofMinutes(2);

  /** Exit statuses after SIGKILL and SIGTERM. The kernel may have sent one for lack of memory. */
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
  private int finished;
  private Marker expected = Marker.BEGIN;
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

  /** Random, so that no output is mistaken for a marker. */
  public static String newMark() {
    return "ingot-" + UUID.randomUUID();
  }

  /** Reads a process that ends with its script. */
  void read(ChildProcess child) {
    child.stopAfter(START_TIMEOUT);
    try {
      Lines.forEach(child.stdout(), line -> accept(line).ifPresent(child::stopAfter));
    } catch (IOException e) {
      child.close(); // The markers that are missing show that the output is incomplete.
    }
    int exitCode = child.waitFor();
    finish(child.timedOut() ? TIMED_OUT : exitReason(child.stderr(), String.valueOf(exitCode)));
  }

  /**
   * Reads one script's output from a connection. Returns false if the connection ended first.
   *
   * @param stopAfter told how long the next marker may take
   */
  public boolean read(InputStream connection, String exitMark, Consumer<Duration> stopAfter) {
    stopAfter.accept(START_TIMEOUT);
    Optional<String> exit =
        readUntilExit(connection, exitMark, line -> accept(line).ifPresent(stopAfter));
    exit.ifPresent(this::finish);
    return exit.isPresent();
  }

  /**
   * Passes on the lines before the exit marker, and returns why the shell exited. Empty if the
   * connection ended first.
   */
  public static Optional<String> readUntilExit(
      InputStream connection, String exitMark, Consumer<String> lines) {
    String marker = exitMark + " exit ";
    List<String> exits = new ArrayList<>();
    InputStream untilExit =
        new FilterInputStream(connection) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            return exits.isEmpty() ? super.read(buffer, offset, length) : -1;
          }
        };
    try {
      Lines.forEach(
          untilExit,
          line -> {
            if (line.startsWith(marker)) {
              int status = line.lastIndexOf(' ') + 1;
              exits.add(
                  exitReason(line.substring(marker.length(), status), line.substring(status)));
            } else if (exits.isEmpty()) {
              lines.accept(line);
            }
          });
    } catch (IOException e) {
      return Optional.empty();
    }
    return exits.stream().findFirst();
  }

  private static String exitReason(String stderr, String status) {
    String errors = Text.oneLine(stderr);
    return errors.isEmpty() ? "exit status " + Text.oneLine(status) : errors;
  }

  /** Takes a line. If it was a marker, returns how long the next one may take. */
  Optional<Duration> accept(String line) {
    if (remaining().isEmpty()) {
      return Optional.empty();
    }
    if (!line.startsWith(mark) || !line.startsWith(" " + Text.enumName(expected), mark.length())) {
      if (expected == Marker.STDERR || expected == Marker.END) {
        (expected == Marker.STDERR ? stdout : stderr).add(line, fragments.get(finished));
      }
      return Optional.empty();
    }
    Fragment fragment = fragments.get(finished);
    expected =
        switch (expected) {
          case BEGIN -> {
            started = System.nanoTime();
            yield Marker.STDOUT;
          }
          case STDOUT -> Marker.STDERR;
          case STDERR -> Marker.END;
          case END -> {
            deliver(outcome(fragment, line.substring(line.lastIndexOf(' ') + 1)));
            yield Marker.BEGIN;
          }
        };
    return Optional.of(
        expected == Marker.STDOUT ? fragment.timeout().plus(GRACE) : TRANSFER_TIMEOUT);
  }

  /** Call when the shell has ended. The running fragment is lost, or all if none began. */
  void finish(String reason) {
    if (expected != Marker.BEGIN) {
      expected = Marker.BEGIN;
      stdout.finish();
      stderr.finish();
      deliver(Fragment.Outcome.lost("its shell was lost: " + reason));
    } else if (finished == 0) {
      List.copyOf(remaining())
          .forEach(each -> deliver(Fragment.Outcome.lost("cannot start a shell: " + reason)));
    }
  }

  /** The fragments that never began. */
  List<Fragment> remaining() {
    return fragments.subList(finished, fragments.size());
  }

  private void deliver(Fragment.Outcome outcome) {
    finished++;
    outcomes.accept(outcome);
  }

  private Fragment.Outcome outcome(Fragment fragment, String ending) {
    boolean overflowed = stdout.overflowed() || stderr.overflowed();
    boolean exited = ending.matches("[0-9]{1,3}") && !KILLED.contains(ending);
    Optional<String> error = Optional.empty();
    if (overflowed) {
      error =
          Optional.of("printed more than the limit of %d MB".formatted(fragment.maxBytes() >> 20));
    } else if (ending.equals("timeout")) {
      error = Optional.of("did not finish within " + fragment.timeout().toSeconds() + " s");
    } else if (!exited) {
      error = Optional.of("its shell was killed");
    }
    Output output =
        new Output(
            exited ? Integer.parseInt(ending) : -1, stdout.text(), stderr.text(), stdout.finish());
    stderr.finish();
    stdout = captures.get();
    stderr = captures.get();
    return new Fragment.Outcome(output, error, Duration.ofNanos(System.nanoTime() - started));
  }
}
