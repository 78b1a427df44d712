package dev.ingot.cli.console;

import dev.ingot.system.Progress;
import java.io.PrintStream;
import java.text.DecimalFormat;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Progress on a terminal: messages, with a progress bar below them during a transfer. */
final class TerminalProgress implements Progress {
  // A fixed width avoids loading JLine's native library to measure the terminal.
  private static final int WIDTH = 79;
  private static final int REDRAW_MILLIS = 200;
  private static final String ERASE_LINE = "\r\u001b[K";

  private final PrintStream out;
  private String bar = "";

  TerminalProgress(PrintStream out) {
    this.out = out;
  }

  @Override
  public synchronized void note(String message) {
    out.print((bar.isEmpty() ? "" : ERASE_LINE) + message + System.lineSeparator() + bar);
    out.flush();
  }

  @Override
  public void warn(String message) {
    note("warning: " + message);
  }

  @Override
  public Transfer transfer(String title, long totalBytes) {
    return show(
        title,
        totalBytes,
        ProgressBar.builder().setUnit("MB", 1_000_000).showSpeed(new DecimalFormat("0")));
  }

  @Override
  public Transfer count(String title, int total) {
    return show(title, total, ProgressBar.builder());
  }

  private Transfer show(String title, long total, ProgressBarBuilder builder) {
    ProgressBar meter =
        builder
            .setTaskName(title)
            .setInitialMax(total > 0 ? total : -1)
            .hideEta()
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REDRAW_MILLIS)
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
            .build();
    return new Transfer() {
      @Override
      public void advance(long amount) {
        meter.stepBy(amount);
      }

      @Override
      public void close() {
        meter.close();
        draw("");
      }
    };
  }

  private synchronized void draw(String newBar) {
    bar = newBar;
    out.print(ERASE_LINE + bar);
    out.flush();
  }
}
