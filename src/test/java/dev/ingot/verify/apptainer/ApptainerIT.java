package dev.ingot.verify.apptainer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Tools;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apptainer on this machine. {@code SlurmIT} has it on a cluster's node. */
@Tag("slow")
class ApptainerIT {

  @TempDir Path directory;

  private Ingot ingot;
  private String image;

  @BeforeEach
  void build() {
    Tools.require("apptainer");
    Fixtures.write(directory.resolve("data, too/file"), "mounted");
    Fixtures.write(
        directory.resolve("p.yaml"),
        """
        version: 1
        name: p
        base: {from: '%s'}
        workdir: /work
        env: {GREETING: hello}
        policy: {denyPaths: /root/other-key}
        checks:
          settings: {type: command, run: 'echo "$GREETING $PWD"', stdout: hello /work}
          sealed: {type: command, run: 'test ! -e /data && test -z "${LEAK-}" && test "$(grep -c : /proc/net/route)" = 0'}
          data: {type: file, stage: hardware, path: /data/file, contains: mounted}
          broken: {type: file, path: /usr/lib/libmissing.so, default: false}
        """
            .formatted(Bases.busybox(directory)));
    image = Ingot.in(directory).run("build", "p.yaml", "--push", "oci:candidates").reference();
    ingot =
        Ingot.in(directory)
            .with("INGOT_ENGINE", "apptainer")
            .with("APPTAINER_CACHEDIR", directory + "/cache")
            .with("APPTAINER_BIND", directory + ":/data")
            .with("LEAK", "yes")
            .with("APPTAINERENV_LEAK", "yes");
  }

  @Test
  void seesTheImageAloneAndItsResultOpensTheGate() {
    assertThat(
            ingot
                .run("verify", image, "--on", "host", "--mount", "data, too:/data:ro")
                .expect(0)
                .stdout())
        .containsPattern("PASS +settings")
        .containsPattern("PASS +sealed")
        .containsPattern("PASS +data")
        .doesNotContain("needs Podman");
    ingot.run("publish", image, "oci:release", "--require", "image").expect(0);

    Ingot.Result again = ingot.run("verify", image, "--only", "broken").expect(1);
    assertThat(again.stdout()).containsPattern("FAIL +broken");
    assertThat(again.stderr()).doesNotContain("Converting");
  }

  @Test
  void aPassAsAnotherUserThanTheImagesDoesNotProveTheImageStage() {
    Fixtures.write(
        directory.resolve("user.yaml"), "{version: 1, name: user, extends: p.yaml, user: '1000'}");
    Fixtures.write(
        directory.resolve("key.yaml"),
        "{version: 1, name: key, checks: {key: {type: command, run: cat /root/key}}}");
    String other =
        Ingot.in(directory).run("build", "user.yaml", "--push", "oci:candidates").reference();

    assertThat(ingot.run("verify", other, "--profile", "key.yaml").expect(0).stdout())
        .containsPattern("PASS +key")
        .contains("as-another-user", "Unproven: image");
    ingot.run("publish", other, "oci:release", "--profile", "key.yaml").expect(1);
  }

  @Test
  void buildsNothing() {
    assertThat(ingot.run("build", "p.yaml").expect(3).stderr()).contains("only verifies");
    assertThat(ingot.run("doctor").expect(0).stdout())
        .containsPattern("yes +Engine +apptainer version");
  }
}
