package dev.ingot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stand-in {@code dmesg} prints a file, to which the watched command appends. */
class WatchIT {
  private static final String OLD_FAULT =
      "[    5.000001] NVRM: Xid (PCI:0000:9b:00): 79, GPU has fallen off the bus.\n";
  private static final String OVERSUBSCRIBED =
      "[  900.1] amdgpu: Runlist is getting oversubscribed. Expect reduced ROCm performance.";

  @TempDir Path directory;
  private Ingot ingot;

  @BeforeEach
  void standIn() {
    Fixtures.write(directory.resolve("log"), OLD_FAULT + "[    6.000001] eth0: link up\n");
    Fixtures.script(directory.resolve("bin/dmesg"), "cat " + directory.resolve("log"));
    Fixtures.script(directory.resolve("bin/journalctl"), "exit 1");
    ingot =
        Ingot.in(directory).with("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
  }

  @Test
  void whatWasLoggedBeforeIsNotJudgedAndTheCommandKeepsItsOutputAndArguments() {
    Ingot.Result result =
        ingot.run("watch", "--", "printf", "%s|", "--strict", "a b", "@x").expect(0);

    assertThat(result.stdout()).isEqualTo("--strict|a b|@x|");
    assertThat(result.stderr())
        .containsPattern("PASS +kernel-log")
        .doesNotContain("may not be judged");
  }

  /** Such a run passes its own tests, but its timings are wrong. */
  @Test
  void anOversubscribedRunListWarnsInEveryFormatThatTimingsCannotBeTrusted() {
    List<String> files = List.of("r.json", "r.xml", "r.md", "r.html");
    List<String> arguments = new ArrayList<>(List.of("watch"));
    files.forEach(file -> arguments.add("--report=" + file));
    arguments.addAll(List.of("--", "sh", "-c", "echo '" + OVERSUBSCRIBED + "' >>log"));

    assertThat(ingot.run(arguments.toArray(String[]::new)).expect(0).stderr())
        .containsPattern("WARN +kernel-log .*timings cannot be trusted");
    for (String file : files) {
      assertThat(directory.resolve(file))
          .content()
          .containsIgnoringCase("warn")
          .contains("timings cannot be trusted");
    }
    ingot
        .run("watch", "--strict", "--", "sh", "-c", "echo '" + OVERSUBSCRIBED + "' >>log")
        .expect(1);
  }

  @Test
  void aFaultIsSeenEvenIfTheRingBufferWrappedAndAQuietWrapIsNoCleanPass() {
    assertThat(
            ingot.run("watch", "--", "sh", "-c", "echo '[ 70.0] chatter' >log").expect(0).stderr())
        .containsPattern("WARN +kernel-log .*lost");
    assertThat(
            ingot
                .run("watch", "--", "sh", "-c", "printf '" + OLD_FAULT + "' >log")
                .expect(3)
                .stderr())
        .containsPattern("FAIL +kernel-log");
  }

  @Test
  void theCommandsOwnFailureWinsAndAnUnreadableLogIsAnError() {
    ingot.run("watch", "--", "sh", "-c", "rm log; exit 42").expect(42);
    assertThat(ingot.run("watch", "--", "sh", "-c", "echo started >&2").expect(3).stderr())
        .containsSubsequence("may not be judged", "--sudo", "started")
        .doesNotContain("ingot-log")
        .containsPattern("ERROR +kernel-log");
    assertThat(ingot.run("watch", "--", "no-such-program").expect(2).stderr())
        .contains("not on PATH");
  }

  @Test
  void aProfileSilencesALine() {
    Fixtures.write(
        directory.resolve("p.yaml"),
        "version: 1\nname: p\nchecks: {log: {type: kernel-log, since: boot, ignore: oversubscribed}}");

    assertThat(
            ingot
                .run(
                    "watch",
                    "--strict",
                    "--profile",
                    "p.yaml",
                    "--",
                    "sh",
                    "-c",
                    "echo '" + OVERSUBSCRIBED + "' >>log")
                .expect(0)
                .stderr())
        .containsPattern("PASS +log");
  }
}
