package dev.ingot.verify.fleet;

import dev.ingot.check.Probe;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import dev.ingot.system.RunningProcess;
import dev.ingot.system.Sh;
import dev.ingot.system.Text;
import dev.ingot.verify.probe.Shell;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * One connection to a machine's shell, in which all its probes run, one after another. However it
 * ends, the far side sees its input close, and stops what it was running.
 */
public final class Session implements AutoCloseable {
  private static final Duration FAREWELL = Duration.ofSeconds(20);
  private static final Duration NO_LIMIT = Duration.ofDays(365);
  private static final long MAX_BANNER_BYTES = 16 << 20;
  private static final String LEASH = Resources.text(Session.class, "leash.sh");

  /** Never seen by a program that runs in the session, so none can pose as the next. */
  private final String mark = "ingot-session-" + UUID.randomUUID();

  private final Cleanup cleanup;
  private final Semaphore bulk;
  private final Feed feed;
  private final ChildProcess child;
  private final Cleanup.Task farewell;
  private volatile boolean greeted;
  private Optional<String> loss = Optional.empty();

  Session(Invocation invocation, Command command, Semaphore bulk) {
    this.cleanup = invocation.cleanup();
    this.bulk = bulk;
    this.feed = new Feed(cleanup);
    this.child = invocation.processes().start(command.withInput(() -> feed));
    this.farewell = cleanup.defer(this::hangUp);
  }

  /** Waits until the shell answers, past whatever a login prints. */
  void greet(Duration limit) {
    child.stopAfter(limit);
    feed.send(
        Probe.script(Session.class, "session.sh", List.of(mark))
            + "printf '\\n%s over\\n' \"$mark\"\n");
    Reply reply = new Reply(child, mark, new Semaphore(1));
    try {
      if (reply.skip(MAX_BANNER_BYTES) == MAX_BANNER_BYTES) {
        throw Failure.environment("cannot connect: its login prints more than 16 MB");
      }
    } catch (IOException e) {
      throw Failure.io("connect", e);
    }
    if (!reply.isWhole()) {
      String complaint = complaint();
      throw Failure.environment(
          child.timedOut()
              ? "no answer within %d s\nIf it is only slow, raise --start-timeout."
                  .formatted(limit.toSeconds())
              : "cannot connect: " + complaint);
    }
    child.stopAfter(NO_LIMIT);
    greeted = true;
  }

  /** The shell that these words start on the machine. */
  public Shell shell(List<String> words) {
    return new Remote(this, words);
  }

  private record Remote(Session session, List<String> words) implements Shell {
    @Override
    public void run(String script, Consumer<RunningProcess> reader) {
      session.run(words, List.of(), script, reader);
    }
  }

  /** Feeds a script to the shell that {@code words} start. If cut off, runs {@code onLoss}. */
  void run(
      List<String> words, List<String> onLoss, String script, Consumer<RunningProcess> reader) {
    cleanup.throwIfStopping();
    if (loss.isPresent()) {
      throw Failure.environment(loss.get());
    }
    String input = "{\n" + LEASH + script + "\nexit\n}";
    feed.send(
        "run %s %s %s\n".formatted(Sh.quote(input), Sh.quote(Sh.join(onLoss)), Sh.join(words)));
    Reply reply = new Reply(child, mark, bulk);
    try (reply) {
      reader.accept(reply);
    } finally {
      if (reply.isWhole()) {
        child.stopAfter(NO_LIMIT);
        feed.send("\n");
      } else {
        loss =
            Optional.of(
                child.timedOut() ? "the machine stopped answering" : "the connection was lost");
      }
    }
  }

  /** The line of the client's errors that says why. A banner comes before it. */
  private String complaint() {
    int status = child.waitFor();
    List<String> lines = Text.printable(child.stderr()).strip().lines().toList();
    return lines.stream()
        .filter(line -> line.startsWith("srun: error: "))
        .findFirst()
        .orElse(lines.isEmpty() ? "exit status " + status : lines.get(lines.size() - 1));
  }

  /** Lets the far side clean up. Ending srun would kill it, and leave its container running. */
  private void hangUp() {
    Duration waited = feed.end();
    if (greeted && child.isAlive()) {
      child.stopAfter(FAREWELL.minus(waited));
      child.waitFor();
    }
    child.close();
  }

  @Override
  public void close() {
    farewell.close();
  }
}
