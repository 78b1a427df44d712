package dev.ingot.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SafeFilesTest {
  @TempDir Path directory;
  private final Cleanup cleanup = new Cleanup(warning -> {});

  @Test
  void makesTheDirectoryAndReplacesTheFile() {
    Path file = directory.resolve("a b/é/file");

    SafeFiles.write(cleanup, file, out -> out.write('1'));
    SafeFiles.write(cleanup, file, out -> out.write('2'));

    assertThat(file).hasContent("2");
    assertThat(file.getParent().toFile().list()).containsExactly("file");
  }

  @Test
  void keepsTheOldContentWhenWritingFails() throws IOException {
    Path file = Files.writeString(directory.resolve("file"), "old");
    SafeFiles.Content failing =
        out -> {
          out.write(new byte[100_000]);
          throw new IOException("No space left on device");
        };

    assertThatThrownBy(() -> SafeFiles.write(cleanup, file, failing))
        .hasMessage("cannot write " + file + ": No space left on device");

    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("file");
  }

  @Test
  void keepsTheOldContentWhenASignalArrivesMidway() throws IOException {
    Path file = Files.writeString(directory.resolve("file"), "old");

    assertThatThrownBy(() -> SafeFiles.write(cleanup, file, out -> cleanup.close()))
        .hasMessage("interrupted");

    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("file");
  }

  @Test
  void deletesALinkAndNotWhatItPointsTo() throws IOException {
    Path precious = Files.writeString(directory.resolve("precious"), "keep");
    Path tree = Files.createDirectory(directory.resolve("tree"));
    Files.createSymbolicLink(tree.resolve("link"), directory);

    SafeFiles.deleteTree(tree);

    assertThat(tree).doesNotExist();
    assertThat(precious).hasContent("keep");
  }

  @Test
  void letsOneThreadAtATimeHoldALock() {
    AtomicInteger inside = new AtomicInteger();
    Path lock = directory.resolve("lock");

    IntStream holders =
        IntStream.range(0, 500)
            .parallel()
            .map(
                i ->
                    SafeFiles.locked(
                        lock,
                        () -> {
                          inside.incrementAndGet();
                          LockSupport.parkNanos(1000);
                          return inside.getAndDecrement();
                        }));

    assertThat(holders.max()).hasValue(1);
  }
}
