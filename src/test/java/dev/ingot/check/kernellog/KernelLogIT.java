package dev.ingot.check.kernellog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.rig.BareRun;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.system.Sh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real probe, with a dmesg and a journalctl that print files which a workload then changes. */
class KernelLogIT {
  private static final String OLD =
      "[1.0] Linux version 6.8\n[2.0] amdgpu: GPU reset begin!\n[3.0] eth0: up\n";
  private static final String SLOW =
      "[9.0] amdgpu: Runlist is getting oversubscribed. Expect reduced ROCm performance.\n";
  private static final String FAULT =
      "[8.0] NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus.\n";
  private static final String CALM = "[10.0] eth0: down\n";
  private static final String DENIED = "denied";

  @TempDir Path directory;

  @Test
  void onlyWhatTheRunLoggedIsJudged() {
    assertThat(run(OLD, OLD, DENIED, DENIED)).isEqualTo("pass: no fault in 0 new lines of dmesg");
    assertThat(run(OLD, OLD + SLOW, DENIED, DENIED)).startsWith("warn: the GPU run list");
    assertThat(run(OLD + SLOW, OLD + SLOW + SLOW, DENIED, DENIED)).endsWith("cannot be trusted");
    assertThat(run(OLD, "[3.0] eth0: up\n" + CALM, DENIED, DENIED))
        .isEqualTo("pass: no fault in 1 new line of dmesg");
    assertThat(run("", CALM, DENIED, DENIED)).startsWith("pass");
    assertThat(run(DENIED, DENIED, OLD, OLD + SLOW)).startsWith("warn: the GPU run list");
  }

  @Test
  void aWrappedBufferIsMadeUpForByTheJournalOrElseNeverPasses() {
    assertThat(run(OLD, CALM, OLD, OLD + FAULT + CALM)).startsWith("fail: an NVIDIA GPU fell off");
    assertThat(run(OLD, CALM, OLD, OLD + CALM))
        .isEqualTo("pass: no fault in 1 new line of the journal");
    assertThat(run(OLD, FAULT, OLD, OLD)).startsWith("fail");
    assertThat(run(OLD, CALM, DENIED, DENIED)).startsWith("warn: lines were lost");
    assertThat(run(OLD, CALM, "", "")).startsWith("warn: lines were lost");
    assertThat(run(OLD, SLOW, DENIED, DENIED)).contains("cannot be trusted", "lines were lost");
    assertThat(run(OLD, CALM, OLD, OLD + "journald: Missed 7 kernel messages\n"))
        .startsWith("warn: lines were lost");
  }

  @Test
  void aLogThatCannotBeReadIsAnError() {
    assertThat(run(DENIED, DENIED, "", "")).startsWith("error").contains("not permitted");
    assertThat(run(DENIED, OLD, DENIED, DENIED)).startsWith("error");
    assertThat(run(OLD, "", DENIED, DENIED)).startsWith("error");
  }

  @Test
  void fromBootTheJournalStandsInForAnEmptyOrBrokenDmesg() {
    BareRun machine = new BareRun(directory).tool("journalctl", 0, FAULT);
    assertThat(machine.tool("dmesg", 0, "\n").check("{type: kernel-log}").status())
        .isEqualTo(Status.FAIL);
    assertThat(machine.tool("dmesg", 1, CALM).check("{type: kernel-log}").status())
        .isEqualTo(Status.FAIL);
    assertThat(
            machine
                .tool("dmesg", 0, "[0.0] Linux version 6.8\n" + CALM)
                .check("{type: kernel-log}")
                .status())
        .isEqualTo(Status.PASS);
  }

  @Test
  void aSuiteWhoseRunListWasOversubscribedWarnsInEveryReportFormat() throws IOException {
    Ingot ingot = withDmesg("printf %s " + Sh.quote(SLOW));
    List<String> reports = List.of("r.json", "r.xml", "r.md", "r.html");
    List<String> verify = new ArrayList<>(List.of("verify", "--profile", "p.yaml"));
    reports.forEach(report -> verify.add("--report=" + report));
    assertThat(ingot.run(verify.toArray(String[]::new)).expect(0).stdout())
        .containsPattern("WARN +log .*timings cannot be trusted");
    for (String report : reports) {
      assertThat(Files.readString(directory.resolve(report)))
          .containsIgnoringCase("warn")
          .contains("timings cannot be trusted");
    }
    ingot.run("verify", "--profile", "p.yaml", "--strict").expect(1);
  }

  @Test
  void aFaultAtTheEndOfAHundredMegabytesIsFound() {
    Ingot ingot =
        withDmesg(
            "seq -f '[%.0f.000000] amdgpu 0000:05:00.0: amdgpu: [drm] a harmless line of about the usual length, which no rule knows' 900000\n"
                + "printf %s "
                + Sh.quote(FAULT));
    assertThat(ingot.run("verify", "--profile", "p.yaml").expect(3).stdout())
        .contains("fell off the bus (0000:01:00)");
  }

  private Ingot withDmesg(String script) {
    Fixtures.script(directory.resolve("bin/dmesg"), script);
    Fixtures.script(directory.resolve("bin/journalctl"), "exit 1");
    Fixtures.write(
        directory.resolve("p.yaml"), "version: 1\nname: p\nchecks: {log: {type: kernel-log}}\n");
    return Ingot.in(directory).with("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
  }

  private String run(
      String ringBefore, String ringAfter, String journalBefore, String journalAfter) {
    Path state = directory.resolve("state");
    Fixtures.write(state, "before");
    BareRun machine = new BareRun(directory);
    Map.of(
            "dmesg",
            List.of(ringBefore, ringAfter),
            "journalctl",
            List.of(journalBefore, journalAfter))
        .forEach(
            (tool, logs) -> {
              Fixtures.write(directory.resolve(tool + ".before"), logs.get(0));
              Fixtures.write(directory.resolve(tool + ".after"), logs.get(1));
              machine.tool(
                  tool,
                  "cd %s; log=%s.$(cat state)\nif grep -qx denied $log; then echo not permitted >&2; exit 1; fi; cat $log"
                      .formatted(directory, tool));
            });
    CheckResult result =
        machine
            .checks(
                "log: {type: kernel-log, since: run}\nwork: {type: command, stage: hardware, run: echo after >%s}"
                    .formatted(state))
            .get("log");
    return result.status() + ": " + result.summary();
  }
}
