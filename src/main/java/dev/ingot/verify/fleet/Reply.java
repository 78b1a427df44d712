package dev.ingot.verify.fleet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.ChildProcess;
import dev.ingot.system.RunningProcess;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** What one program prints in a session: the session's output, up to its next marker. */
final class Reply extends InputStream implements RunningProcess {
  /** Holds what {@code session.sh} prints after a program's output. */
  private static final int TAIL_BYTES = 4096;

  private static final int BULK_BYTES = 256 << 10;
  private static final Duration QUEUE_LIMIT = Duration.ofDays(1);

  private final ChildProcess session;
  private final String said;
  private final String over;
  private final Semaphore bulk;
  private String tail = "";
  private boolean whole;
  private Duration limit = QUEUE_LIMIT;
  private long bytesInThisLimit;

  /** Whoever reads in bulk must hold one of {@code bulk}, so that floods cannot fill the heap. */
  Reply(ChildProcess session, String mark, Semaphore bulk) {
    this.session = session;
    this.said = "\n" + mark + " said\n";
    this.over = "\n" + mark + " over\n";
    this.bulk = bulk;
  }

  boolean isWhole() {
    return whole;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = whole ? -1 : session.stdout().read(buffer, offset, length);
    if (count > 0) {
      String seen = tail + new String(buffer, offset, count, ISO_8859_1);
      int end = seen.indexOf(over);
      whole = end >= 0;
      end = whole ? end : seen.length();
      tail = seen.substring(Math.max(0, end - TAIL_BYTES), end);
      account(count);
    }
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  private void account(int count) {
    boolean wasBulk = bytesInThisLimit > BULK_BYTES;
    bytesInThisLimit += count;
    if (!wasBulk && bytesInThisLimit > BULK_BYTES && !bulk.tryAcquire()) {
      session.stopAfter(QUEUE_LIMIT); // The wait is not this machine's fault.
      bulk.acquireUninterruptibly();
      session.stopAfter(limit);
    }
  }

  private void leaveBulk() {
    if (bytesInThisLimit > BULK_BYTES) {
      bulk.release();
    }
    bytesInThisLimit = 0;
  }

  @Override
  public InputStream stdout() {
    return this;
  }

  @Override
  public String stderr() {
    if (!whole) {
      return "the connection was lost";
    }
    String ending = ending();
    return ending.substring(0, Math.max(0, ending.lastIndexOf('\n')));
  }

  @Override
  public int waitFor() {
    if (!whole) {
      return session.waitFor();
    }
    String ending = ending();
    String status = ending.substring(ending.lastIndexOf('\n') + 1);
    return status.matches("[0-9]{1,3}") ? Integer.parseInt(status) : -1;
  }

  /** The program's errors, and then its exit status. */
  private String ending() {
    int start = tail.lastIndexOf(said);
    return start < 0
        ? ""
        : new String(tail.substring(start + said.length()).getBytes(ISO_8859_1), UTF_8);
  }

  /** A machine that misses a limit of its own making is given up, with its whole session. */
  @Override
  public void stopAfter(Duration newLimit) {
    leaveBulk();
    limit = newLimit;
    session.stopAfter(newLimit);
  }

  @Override
  public boolean timedOut() {
    return session.timedOut();
  }

  @Override
  public void close() {
    leaveBulk();
    if (!whole) {
      session.stopAfter(Duration.ofSeconds(1));
    }
  }
}
