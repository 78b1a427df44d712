package dev.ingot.cli.console;

import dev.ingot.system.Progress;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/** Progress as plain lines, for CI logs. A transfer prints one line every ten seconds. */
final class PlainProgress implements Progress {
  private static final long INTERVAL_NANOS = Duration.ofSeconds(10).toNanos();

  private final PrintStream out;
  private final LongSupplier nanoTime;

  PlainProgress(PrintStream out) {
    this(out, System::nanoTime);
  }

  PlainProgress(PrintStream out, LongSupplier nanoTime) {
    this.out = out;
    this.nanoTime = nanoTime;
  }

  @Override
  public void note(String message) {
    out.println(message);
  }

  @Override
  public void warn(String message) {
    note("warning: " + message);
  }

  @Override
  public Transfer transfer(String title, long totalBytes) {
    return meter(title, totalBytes, PlainProgress::size);
  }

  @Override
  public Transfer count(String title, int total) {
    return meter(title, total, Long::toString);
  }

  private Transfer meter(String title, long total, LongFunction<String> unit) {
    return new Transfer() {
      private long lastLine = nanoTime.getAsLong();
      private long done;

      @Override
      public synchronized void advance(long amount) {
        done += amount;
        long now = nanoTime.getAsLong();
        if (now - lastLine >= INTERVAL_NANOS) {
          lastLine = now;
          note(title + ": " + unit.apply(done) + (total > 0 ? " of " + unit.apply(total) : ""));
        }
      }

      @Override
      public void close() {}
    };
  }

  private static String size(long bytes) {
    return bytes < 1e9
        ? String.format(Locale.ROOT, "%.1f MB", bytes / 1e6)
        : String.format(Locale.ROOT, "%.2f GB", bytes / 1e9);
  }
}
