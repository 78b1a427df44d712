package dev.ingot.builder.engine;

import dev.ingot.system.Cleanup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends a {@code podman build} by making it fail.
 *
 * <p>On a signal, Podman exits at once and leaves its working containers, which cannot be told
 * apart from those of other builds. If one of its child processes dies instead, it removes them
 * itself.
 */
final class PodmanBuildStopper implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final Cleanup cleanup;
  private final String uniqueArgument;
  private Cleanup.@Nullable Task task;

  /** The build is the process that has {@code uniqueArgument}. */
  PodmanBuildStopper(Cleanup cleanup, String uniqueArgument) {
    this.cleanup = cleanup;
    this.uniqueArgument = uniqueArgument;
  }

  /**
   * Call once the build is running. Clean-up runs newest first, and this must precede the signal.
   */
  void arm() {
    if (task == null) {
      task = cleanup.defer(this::stop);
    }
  }

  @Override
  public void close() {
    if (task != null) {
      task.close();
    }
  }

  private void stop() {
    List<ProcessHandle> clients = ProcessHandle.current().children().filter(this::isBuild).toList();
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (clients.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadline < 0) {
      clients.forEach(this::stopHelpers);
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** Rootless Podman re-executes itself, and that process does the work. */
  private void stopHelpers(ProcessHandle build) {
    build.children().filter(this::isBuild).forEach(this::stopHelpers);
    build.children().filter(child -> !isBuild(child)).forEach(ProcessHandle::destroy);
  }

  private boolean isBuild(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains(uniqueArgument);
  }
}
