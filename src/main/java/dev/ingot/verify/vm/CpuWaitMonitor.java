package dev.ingot.verify.vm;

import dev.ingot.system.Threads;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Distinguishes a busy machine from an image that hangs, by how long QEMU had to wait for a
 * processor.
 */
final class CpuWaitMonitor {
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  /** Starting up alone costs some waiting, however idle the machine is. */
  private static final Duration STARTUP_WAIT = Duration.ofSeconds(30);

  private final Path pidFile;
  private volatile Duration waited = Duration.ZERO;

  private CpuWaitMonitor(Path pidFile) {
    this.pidFile = pidFile;
  }

  /** Samples repeatedly, because the kernel forgets a process that has ended. */
  static CpuWaitMonitor watch(Path pidFile, BooleanSupplier alive) {
    CpuWaitMonitor monitor = new CpuWaitMonitor(pidFile);
    Threads.inBackground(
        () -> {
          while (alive.getAsBoolean()) {
            monitor.sample();
            LockSupport.parkNanos(INTERVAL.toNanos());
          }
        });
    return monitor;
  }

  /** How long it waited, if that explains why {@code timeout} was not enough. */
  Optional<Duration> excessiveWait(Duration timeout) {
    return Optional.of(waited)
        .filter(time -> time.compareTo(timeout.dividedBy(3).plus(STARTUP_WAIT)) > 0);
  }

  private void sample() {
    try (DirectoryStream<Path> threads =
        Files.newDirectoryStream(Path.of("/proc", Files.readString(pidFile).strip(), "task"))) {
      for (Path thread : threads) {
        Duration own =
            Duration.ofNanos(
                Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", 3)[1]));
        waited = Collections.max(List.of(waited, own));
      }
    } catch (IOException | DirectoryIteratorException e) {
      // It is starting or ending, or the kernel keeps no such count. The last sample is kept.
    }
  }
}
