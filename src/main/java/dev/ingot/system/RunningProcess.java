package dev.ingot.system;

import java.io.InputStream;
import java.time.Duration;

/** A running program, on this machine or another. Closing it stops it. */
public interface RunningProcess extends AutoCloseable {
  InputStream stdout();

  /** The end of what it has written to standard error. It is complete after {@link #waitFor}. */
  String stderr();

  /** Stops it once {@code limit} has passed. A later call replaces an earlier one. */
  void stopAfter(Duration limit);

  /** Whether {@link #stopAfter} ended it. */
  boolean timedOut();

  /** Waits for the exit code. */
  int waitFor();

  @Override
  void close();
}
