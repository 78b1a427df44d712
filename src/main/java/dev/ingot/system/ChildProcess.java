package dev.ingot.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A running process. Closing it stops the process and its descendants. */
public final class ChildProcess implements AutoCloseable {
  private static final int KEPT_STDERR_CHARS = 8 << 10;
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Cleanup.Resource<Process> resource;
  private final Process process;
  private final StringBuilder stderr = new StringBuilder();
  private final Thread stderrReader;
  private CompletableFuture<Boolean> timer = new CompletableFuture<>();
  private volatile boolean timedOut;

  ChildProcess(Cleanup.Resource<Process> resource, Supplier<InputStream> input) {
    this.resource = resource;
    this.process = resource.value();
    Threads.inBackground(() -> writeStdin(input));
    this.stderrReader = Threads.inBackground(this::collectStderr);
  }

  public InputStream stdout() {
    return process.getInputStream();
  }

  /** The end of what it has written to standard error. It is complete after {@link #waitFor}. */
  public String stderr() {
    synchronized (stderr) {
      return stderr.toString();
    }
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Stops it once {@code limit} has passed. A later call replaces an earlier one. */
  public synchronized void stopAfter(Duration limit) {
    // Completed, not cancelled: a cancelled timer would stay in memory until it was due.
    timer.complete(false);
    timer =
        new CompletableFuture<Boolean>().completeOnTimeout(true, limit.toMillis(), MILLISECONDS);
    var unused =
        timer.thenAccept(
            due -> {
              if (due) {
                timedOut = true;
                Threads.inBackground(() -> stopTree(process));
              }
            });
  }

  /** Whether {@link #stopAfter} ended it. */
  public boolean timedOut() {
    return timedOut;
  }

  public int waitFor() {
    try {
      int exitCode = process.waitFor();
      stderrReader.join(1000); // Limited, as a daemon that it started may keep the pipe open.
      return exitCode;
    } catch (InterruptedException e) {
      throw Failure.interrupted();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      timer.complete(false);
    }
    resource.close();
  }

  /** Sends SIGTERM first, so that an engine's client can remove its containers and mounts. */
  static void stopTree(Process process) {
    if (!process.isAlive()) {
      return;
    }
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroy(); // Process.destroy would close the pipes under their readers.
    descendants.forEach(ProcessHandle::destroy);
    try {
      if (!process.waitFor(GRACE.toMillis(), MILLISECONDS)) {
        process.destroyForcibly().waitFor(GRACE.toMillis(), MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      process.destroyForcibly();
    }
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private void writeStdin(Supplier<InputStream> input) {
    try (OutputStream stdin = process.getOutputStream();
        InputStream source = input.get()) {
      byte[] buffer = new byte[64 << 10];
      for (int count = source.read(buffer); count >= 0; count = source.read(buffer)) {
        stdin.write(buffer, 0, count);
        stdin.flush(); // The source may be waiting for a response to these bytes.
      }
    } catch (IOException e) {
      // The process stopped reading. Its exit code and output say why.
    }
  }

  private void collectStderr() {
    byte[] buffer = new byte[8192];
    try (InputStream stream = process.getErrorStream()) {
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        synchronized (stderr) {
          stderr.append(new String(buffer, 0, count, UTF_8));
          stderr.delete(0, Math.max(0, stderr.length() - KEPT_STDERR_CHARS));
        }
      }
    } catch (IOException e) {
      // The process was stopped. What it wrote until then is kept.
    }
  }
}
