package dev.ingot.verify.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Ingot;
import dev.ingot.verify.fleet.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Figures compared between three machines, over real SSH. */
@Tag("slow")
class FleetBenchmarkIT {

  @AutoClose private final Lab lab = new Lab();
  @TempDir Path directory;
  private Ingot ingot;

  @BeforeEach
  void startFleet() {
    Sshd sshd = new Sshd(lab);
    for (String name : List.of("bench1", "bench2", "bench3")) {
      // Each has a /mnt of its own, from which the benchmark reads how fast it is.
      sshd.host(
          name,
          "exec unshare --mount sh -c 'mount --bind \"$0\" /mnt && exec \"$@\"' @/"
              + name
              + "/card \"$@\"");
    }
    sshd.start();
    ingot = lab.ingot(directory);
  }

  @Test
  void aSlowFigureIsBlamedOnItsHostOrOnTheImageUnlessTheKernelWarns() {
    String old = lab.benchmarkImage("old", 100);
    String slower = lab.benchmarkImage("slower", 70);
    setRates(410, 420, 300);
    assertThat(measure(old, "--report=old.json").expect(3).stdout())
        .contains(
            "bench3: fail",
            "300 GB/s",
            "over 10% worse than the median of 410",
            "The host is at fault")
        .contains("bench[1-2]: pass");

    setRates(410, 420, 430);
    measure(old, "--report=old.json").expect(0);
    measure(slower).expect(0);
    assertThat(measure(slower, "--baseline=old.json").expect(1).stdout())
        .contains("bench[1-3]: fail", "287 GB/s", "over 10% worse than the baseline of 410");
    measure(slower).expect(0);
    assertThat(ingot.run("publish", slower, lab.registry() + "/release:slower").expect(1).stderr())
        .contains("--baseline=sha256:");
    assertThat(measure(slower, "--baseline=old.json", "--report=./old.json").expect(2).stderr())
        .contains("--report would replace old.json");

    lab.script(
        "bench2/bin/dmesg",
        "cat @/bench2/log; echo \"[$(date +%s.%N)] amdgpu: Runlist is getting oversubscribed. Expect reduced ROCm performance.\" >>@/bench2/log");
    assertThat(measure(old, "--baseline=old.json").expect(0).stdout())
        .contains("bench2: warn", "420 GB/s, but is unreliable because of the kernel log");
  }

  private void setRates(int... rates) {
    for (int i = 0; i < rates.length; i++) {
      lab.write("bench" + (i + 1) + "/card/rate", rates[i] + "\n");
    }
  }

  private Ingot.Result measure(String image, String... options) {
    return ingot.run(
        Stream.concat(
                Stream.of(
                    "verify",
                    image,
                    "--on=ssh://bench[1-3]",
                    "--only=shell,rate",
                    "--mount=/mnt:/card"),
                Stream.of(options))
            .toArray(String[]::new));
  }
}
