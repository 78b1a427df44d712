package dev.ingot.check.kernellog;

import dev.ingot.check.Output;
import dev.ingot.system.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The last lines of a log when a run began. Finding them again needs no clock and no knowledge of
 * the time stamps' form, and proves that no later line was lost.
 */
record Anchor(List<String> lines) {
  static final int LINES = 20;
  static final Anchor NONE = new Anchor(List.of());

  private static final Pattern UNIX_TIME = Pattern.compile("(\\d{9,11})\\.\\d+ ");

  /** No ring buffer is so small that it wraps before it has this many lines. */
  private static final int FITS_ANY_BUFFER = 256;

  /** One for each log that could be read. */
  static Map<Log, Anchor> read(Output baseline) {
    Map<Log, Anchor> anchors = new EnumMap<>(Log.class);
    for (Log log : Log.values()) {
      List<String> lines = new ArrayList<>();
      log.forEachLine(baseline, lines::add);
      // A ring buffer may just have been cleared. An empty journal means no access to it.
      if (!lines.isEmpty() || (log == Log.DMESG && log.isIn(baseline))) {
        anchors.put(log, new Anchor(lines));
      }
    }
    return anchors;
  }

  /** What a shell can look for, to tell whether the anchor is still there. */
  String lastLine() {
    return lines.isEmpty() ? "" : Text.printable(lines.get(lines.size() - 1));
  }

  /** When the first line was logged, if it says so in Unix time. */
  String firstSecond() {
    Matcher stamp = UNIX_TIME.matcher(lines.isEmpty() ? "" : lines.get(0));
    return stamp.lookingAt() ? stamp.group(1) : "";
  }

  Log.Extent locateIn(Log log, Output output) {
    Search search = new Search();
    log.forEachLine(output, search);
    boolean whole = lines.isEmpty() ? search.seen < FITS_ANY_BUFFER : search.end > 0;
    return new Log.Extent(log, search.seen, search.end, whole);
  }

  /** Finds the first complete match, or the part of the anchor with which the log now begins. */
  private final class Search implements Consumer<String> {
    private final Deque<String> window = new ArrayDeque<>();
    private long seen;
    private long end;

    @Override
    public void accept(String line) {
      seen++;
      if (end >= lines.size()) {
        return;
      }
      if (window.size() == lines.size()) {
        window.removeFirst();
      }
      window.addLast(line);
      List<String> tail = lines.subList(lines.size() - window.size(), lines.size());
      if (line.equals(lines.get(lines.size() - 1)) && List.copyOf(window).equals(tail)) {
        end = seen;
      }
    }
  }
}
