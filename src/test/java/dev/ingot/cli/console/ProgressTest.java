package dev.ingot.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.system.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final PrintStream stream = new PrintStream(output, true, UTF_8);

  @Test
  void aPlainTransferPrintsOnlyEveryTenSeconds() {
    AtomicLong clock = new AtomicLong();
    try (Progress.Transfer transfer =
        new PlainProgress(stream, clock::get).transfer("Copying", 2_500_000_000L)) {
      for (int second = 0; second < 25; second++) {
        clock.addAndGet(Duration.ofSeconds(1).toNanos());
        transfer.advance(60_000_000);
      }
    }
    assertThat(output.toString(UTF_8).lines())
        .containsExactly("Copying: 600.0 MB of 2.50 GB", "Copying: 1.20 GB of 2.50 GB");
  }

  @Test
  void machinesAreCountedInALogAndOnATerminal() {
    AtomicLong clock = new AtomicLong();
    for (Progress progress :
        List.of(new PlainProgress(stream, clock::get), new TerminalProgress(stream))) {
      try (Progress.Transfer done = progress.count("Machines done", 40)) {
        clock.addAndGet(Duration.ofSeconds(10).toNanos());
        done.advance(10);
      }
    }
    assertThat(output.toString(UTF_8))
        .contains("Machines done: 10 of 40\n", "10/40")
        .doesNotContain("MB");
  }

  @Test
  void aTerminalShowsABarAndErasesItAfterwards() {
    Progress progress = new TerminalProgress(stream);
    try (Progress.Transfer transfer = progress.transfer("Copying", 8_000_000)) {
      transfer.advance(8_000_000);
      progress.warn("slow");
    }
    assertThat(output.toString(UTF_8))
        .contains("warning: slow\n", "Copying 100%", "8/8MB")
        .endsWith("\r\u001b[K");
  }
}
