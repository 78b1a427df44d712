package dev.ingot.check.kernellog;

import dev.ingot.check.Output;
import dev.ingot.system.Text;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Where the kernel's messages are read, in order of preference. */
enum Log {
  DMESG("dmesg"),
  JOURNAL("the journal");

  private static final String HEADING = "ingot-log ";

  private final String title;

  Log(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  /** Whether the probe could read this log, though it may be empty. Only for a short output. */
  boolean isIn(Output output) {
    return output.lines().contains(heading());
  }

  /** Streams this log's messages, without colours, blank lines or the tools' own remarks. */
  void forEachLine(Output output, Consumer<String> lines) {
    AtomicBoolean inside = new AtomicBoolean();
    output.forEachLine(
        raw -> {
          if (raw.startsWith(HEADING)) {
            inside.set(raw.equals(heading()));
          } else if (inside.get()) {
            String line = (raw.indexOf('\u001b') < 0 ? raw : Text.printable(raw)).strip();
            if (!line.isEmpty() && !line.startsWith("-- ") && !line.startsWith("dmesg: ")) {
              lines.accept(line);
            }
          }
        });
  }

  private String heading() {
    return HEADING + Text.enumName(this);
  }

  /**
   * The size of a log, and which part of it is new.
   *
   * @param old how many of its lines were there before the run
   * @param isWhole whether it has every line that was logged since
   */
  record Extent(Log log, long lines, long old, boolean isWhole) {
    void forEachNewLine(Output output, Consumer<String> action) {
      AtomicLong seen = new AtomicLong();
      log.forEachLine(
          output,
          line -> {
            if (seen.incrementAndGet() > old) {
              action.accept(line);
            }
          });
    }
  }
}
