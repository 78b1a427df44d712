package dev.ingot.verify.fleet;

import com.google.common.io.ByteStreams;
import dev.ingot.check.Probe;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import dev.ingot.system.Text;
import dev.ingot.verify.probe.RequestStream;
import dev.ingot.verify.probe.Shell;
import dev.ingot.verify.probe.Transcript;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * One connection to a machine's shell, in which all its probes run, one after another. However it
 * ends, the remote side sees its input close, and stops what it was running.
 */
public final class Session implements AutoCloseable {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration NO_TIMEOUT = Duration.ofDays(365);
  private static final long MAX_BANNER_BYTES = 16 << 20;
  private static final int LARGE_OUTPUT_BYTES = 256 << 10;
  private static final String EXIT_ON_EOF = Resources.text(Session.class, "exit-on-eof.sh");

  /** No program in the session sees it, so none can claim to have exited and keep running. */
  private final String mark = Transcript.newMark();

  private final Cleanup cleanup;
  private final Semaphore largeOutputs;
  private final RequestStream requests;
  private final ChildProcess client;
  private final Cleanup.Task closing;
  private volatile boolean connected;
  private Optional<String> lost = Optional.empty();

  /** {@code largeOutputs} limits how many sessions read a large output at once. */
  Session(Invocation invocation, Command command, Semaphore largeOutputs) {
    this.cleanup = invocation.cleanup();
    this.largeOutputs = largeOutputs;
    this.requests = new RequestStream(cleanup);
    this.client = invocation.processes().start(command.withInput(() -> requests));
    this.closing = cleanup.defer(this::disconnect);
  }

  /** Waits until the shell answers, skipping whatever the login prints. */
  void awaitShell(Duration timeout) {
    requests.send(Probe.script(Session.class, "session.sh", List.of(mark)));
    try (ThrottledOutput output = new ThrottledOutput()) {
      output.stopAfter(timeout);
      InputStream banner = ByteStreams.limit(output, MAX_BANNER_BYTES);
      connected = Transcript.readUntilExit(banner, mark, line -> {}).isPresent();
      if (!connected && output.bytes == MAX_BANNER_BYTES) {
        throw Failure.environment("cannot connect: its login prints more than 16 MB");
      }
    }
    if (!connected) {
      String error = clientError();
      throw Failure.environment(
          client.timedOut()
              ? "no answer within %d s\nIf it is only slow, raise --start-timeout."
                  .formatted(timeout.toSeconds())
              : "cannot connect: " + error);
    }
    client.stopAfter(NO_TIMEOUT);
  }

  /** The shell that {@code command} starts on the machine. */
  public Shell shell(List<String> command) {
    return new RemoteShell(this, command);
  }

  private record RemoteShell(Session session, List<String> command) implements Shell {
    @Override
    public void run(String script, Transcript transcript) {
      session.run(command, List.of(), script, transcript);
    }
  }

  /**
   * Sends a script to the shell that {@code command} starts.
   *
   * @param onDisconnect what the machine runs if the connection is lost meanwhile
   */
  void run(List<String> command, List<String> onDisconnect, String script, Transcript transcript) {
    cleanup.throwIfStopping();
    if (lost.isPresent()) {
      throw Failure.environment(lost.get());
    }
    String input = "{\n" + EXIT_ON_EOF + script + "\nexit\n}";
    requests.send(
        "run %s %s %s\n"
            .formatted(Sh.quote(input), Sh.quote(Sh.join(onDisconnect)), Sh.join(command)));
    boolean exited = false;
    try (ThrottledOutput output = new ThrottledOutput()) {
      exited = transcript.read(output, mark, output::stopAfter);
    } finally {
      if (exited) {
        client.stopAfter(NO_TIMEOUT);
        requests.send("\n");
      } else {
        lost =
            Optional.of(
                client.timedOut() ? "the machine stopped answering" : "the connection was lost");
        client.stopAfter(Duration.ofSeconds(1));
      }
    }
    if (!exited) {
      throw Failure.environment(
          client.timedOut() ? Transcript.TIMED_OUT : "the connection was lost");
    }
  }

  /** The line of the client's standard error that gives the cause. A banner may precede it. */
  private String clientError() {
    int status = client.waitFor();
    List<String> lines = Text.printable(client.stderr()).strip().lines().toList();
    return lines.stream()
        .filter(line -> line.startsWith("srun: error: "))
        .findFirst()
        .orElse(lines.isEmpty() ? "exit status " + status : lines.get(lines.size() - 1));
  }

  /**
   * Lets the remote side clean up. Stopping srun would kill it, and leave its container running.
   */
  private void disconnect() {
    Duration waited = requests.end();
    if (connected && client.isAlive()) {
      client.stopAfter(CLOSE_TIMEOUT.minus(waited));
      client.waitFor();
    }
    client.close();
  }

  @Override
  public void close() {
    closing.close();
  }

  /**
   * Reading much between two markers takes a permit, so that many machines cannot fill the heap.
   */
  private final class ThrottledOutput extends ProxyInputStream {
    private Duration timeout = NO_TIMEOUT;
    private long bytes;

    ThrottledOutput() {
      super(client.stdout());
    }

    /** Called at each marker. If the next one is late, the whole session is stopped. */
    void stopAfter(Duration newTimeout) {
      releasePermit();
      timeout = newTimeout;
      client.stopAfter(newTimeout);
    }

    @Override
    protected void afterRead(int count) {
      boolean hasPermit = bytes > LARGE_OUTPUT_BYTES;
      bytes += Math.max(0, count);
      if (!hasPermit && bytes > LARGE_OUTPUT_BYTES && !largeOutputs.tryAcquire()) {
        client.stopAfter(NO_TIMEOUT); // The wait is not this machine's fault.
        largeOutputs.acquireUninterruptibly();
        client.stopAfter(timeout);
      }
    }

    /** Leaves the client's output open for the next script. */
    @Override
    public void close() {
      releasePermit();
    }

    private void releasePermit() {
      if (bytes > LARGE_OUTPUT_BYTES) {
        largeOutputs.release();
      }
      bytes = 0;
    }
  }
}
