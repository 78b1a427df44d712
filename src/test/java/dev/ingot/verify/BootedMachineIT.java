package dev.ingot.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInBootc;
import dev.ingot.rig.Tools;
import dev.ingot.system.Sh;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What runs on a machine depends on what its bootc, a stand-in, says that it is booted from. */
class BootedMachineIT {
  private static final String OTHER = "sha256:" + "0".repeat(64);

  @TempDir Path directory;
  private Ingot ingot;
  private String image;
  private String digest;

  @BeforeEach
  void writeChecks() {
    Tools.require("skopeo");
    // Checks alone, so that any base will do and each stage leaves a mark on the machine.
    Fixtures.write(
        directory.resolve("checks.yaml"),
        """
        version: 1
        name: checks
        kind: bootc
        checks:
          bootc: null
          units: null
          image: {type: command, run: echo image >>marks}
          boot: {type: command, stage: boot, run: echo boot >>marks}
          hardware: {type: command, stage: hardware, run: echo hardware >>marks}
        """);
    image = Bases.debian();
    digest = Shell.output("skopeo", "inspect", "--format={{.Digest}}", image).strip();
    ingot =
        Ingot.in(directory).with("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
  }

  @Test
  void allThreeStagesRunOnAMachineThatIsBootedFromTheImage() {
    answer(StandInBootc.booted(digest));

    verify().expect(0);
    assertThat(directory.resolve("marks")).hasContent("image\nboot\nhardware");
  }

  @Test
  void nothingRunsWhereTheImageIsOnlyStaged() {
    answer(StandInBootc.status(OTHER, digest, ""));

    assertThat(verify().expect(3).stdout())
        .contains("only staged", "bootc switch --transport oci /")
        .doesNotContain("PASS");
    assertThat(directory.resolve("marks")).doesNotExist();
  }

  @Test
  void nothingRunsWhereBootcRefusesToSay() {
    Fixtures.script(
        directory.resolve("bin/bootc"),
        "echo 'error: This command must be executed as the root user' >&2; exit 1");

    assertThat(verify().expect(3).stdout()).contains("Give --sudo");
    assertThat(directory.resolve("marks")).doesNotExist();
  }

  private void answer(String status) {
    Fixtures.script(
        directory.resolve("bin/bootc"),
        "[ \"$*\" = 'status --format=json --format-version=1' ] && echo " + Sh.quote(status));
  }

  private Ingot.Result verify() {
    return ingot.run("verify", image, "--profile", "checks.yaml", "--on", "host");
  }
}
