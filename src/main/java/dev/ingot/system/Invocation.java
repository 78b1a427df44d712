package dev.ingot.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The services that one run of Ingot shares. Closing it runs all clean-up tasks. */
public record Invocation(
    Environment environment,
    Progress progress,
    Cleanup cleanup,
    Processes processes,
    RunJournal journal)
    implements AutoCloseable {

  public static Invocation start(Environment environment, Progress progress) {
    RunJournal journal = new RunJournal(environment.temporaryDirectory(), progress::warn);
    Cleanup cleanup = new Cleanup(progress::warn, journal);
    return new Invocation(
        environment, progress, cleanup, new Processes(environment, cleanup), journal);
  }

  /** The same run, which reports elsewhere. Do not close it. */
  public Invocation withProgress(Progress other) {
    return new Invocation(environment, other, cleanup, processes, journal);
  }

  /** A new private directory, removed when it is closed or the run ends. */
  public Cleanup.Resource<Path> scratchDirectory() {
    return scratchDirectoryIn(environment.temporaryDirectory());
  }

  /** The same under {@code parent}, for when {@code TMPDIR} is unsuitable. */
  public Cleanup.Resource<Path> scratchDirectoryIn(Path parent) {
    Cleanup.Resource<Path> scratch =
        cleanup.acquire(() -> createScratchDirectory(parent), SafeFiles::deleteTree);
    scratch.release().recordedAs(Leftovers.DIRECTORY, scratch.value().toAbsolutePath().toString());
    return scratch;
  }

  private static Path createScratchDirectory(Path parent) {
    try {
      return Files.createTempDirectory(parent, "ingot-");
    } catch (IOException e) {
      throw Failure.io("create a temporary directory in " + parent, e);
    }
  }

  @Override
  public void close() {
    cleanup.close();
  }
}
