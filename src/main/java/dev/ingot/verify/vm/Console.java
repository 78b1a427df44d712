package dev.ingot.verify.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The end of what a VM wrote to its serial console. */
record Console(List<String> lines) {
  static final String FILE = "console.log";

  private static final int READ_BYTES = 64 << 10;
  private static final int SHOWN_LINES = 30;
  private static final String PANIC = "Kernel panic - not syncing: ";

  static Console in(Path directory) {
    try (SeekableByteChannel file = Files.newByteChannel(directory.resolve(FILE))) {
      file.position(Math.max(0, file.size() - READ_BYTES));
      return of(new String(Channels.newInputStream(file).readNBytes(READ_BYTES), UTF_8));
    } catch (IOException e) {
      return of("cannot read the console: " + Failure.reason(e));
    }
  }

  static Console of(String text) {
    return new Console(text.lines().map(Text::oneLine).filter(line -> !line.isEmpty()).toList());
  }

  /** The reason that the kernel gave, if it panicked. */
  Optional<String> panic() {
    return lines.stream()
        .filter(line -> line.contains(PANIC))
        .map(line -> line.substring(line.indexOf(PANIC) + PANIC.length()))
        .findFirst();
  }

  /** The last lines. After a panic, those up to it: the stack that follows would hide its cause. */
  String end() {
    int end = (int) lines.stream().takeWhile(line -> !line.contains(PANIC)).count();
    end = Math.min(end + 1, lines.size());
    return String.join("\n", lines.subList(Math.max(0, end - SHOWN_LINES), end));
  }
}
