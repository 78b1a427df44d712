package dev.ingot.check.kernellog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.rig.BareRun;
import dev.ingot.rig.Fixtures;
import dev.ingot.system.Sh;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real probe, with a dmesg and a journalctl that print files. */
class SinceBootTest {
  private static final String BANNER = "[0.0] Linux version 6.8\n";
  private static final String FAULT = "[8.0] NVRM: Xid (PCI:0000:01:00): 79, GPU is lost\n";
  private static final String CALM = "[10.0] eth0: down\n";

  @TempDir private Path directory;

  @Test
  void aFaultThatAnotherCheckCausesIsSeen() {
    Path log = Fixtures.write(directory.resolve("log"), BANNER);
    Map<String, CheckResult> results =
        new BareRun(directory)
            .tool("dmesg", "cat " + log)
            .tool("workload", "printf %s " + Sh.quote(FAULT) + " >>" + log)
            .checks(
                """
                log: {type: kernel-log, since: boot}
                cards: {type: command, stage: hardware, run: 'true'}
                work: {type: command, stage: hardware, run: workload, needs: cards}
                """);

    assertThat(results.get("log").status()).isEqualTo(Status.FAIL);
  }

  @Test
  void aFaultThatTheRingBufferHasLostIsFoundInTheJournal() {
    assertThat(check(CALM, BANNER + FAULT + CALM).status()).isEqualTo(Status.FAIL);
    assertThat(check(FAULT, BANNER + CALM).status()).as("the journal lags").isEqualTo(Status.FAIL);
    assertThat(check(CALM, BANNER + CALM).summary()).endsWith("2 lines of the journal");
    assertThat(check(BANNER, BANNER + CALM).summary()).endsWith("1 line of dmesg");
  }

  private CheckResult check(String ring, String journal) {
    return new BareRun(directory)
        .tool("dmesg", 0, ring)
        .tool("journalctl", 0, journal)
        .check("{type: kernel-log}");
  }
}
