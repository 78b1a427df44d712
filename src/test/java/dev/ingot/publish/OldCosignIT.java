package dev.ingot.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class OldCosignIT {

  @TempDir Path directory;

  @Test
  void aCosignThatNeedsTheInternetIsQuotedAndTheResultIsNotCalledBad() {
    Path old = Bases.cacheDirectory().resolve("cosign-2/bin");
    Tools.require("cosign", "unshare");
    Tools.requireThat(Files.isDirectory(old), "cosign 2 (scripts/test --all installs it)");
    Shell.output(
        "env",
        "COSIGN_PASSWORD=",
        "cosign",
        "generate-key-pair",
        "--output-key-prefix=" + directory.resolve("k"));
    Fixtures.write(
        directory.resolve("p.yaml"),
        "{version: 1, name: p, base: {from: '%s'}, checks: {a: {type: command, run: 'true'}}}"
            .formatted(Bases.busybox(directory)));
    Ingot ingot = Ingot.in(directory).on(EngineRig.podman());
    String image = ingot.run("build", "p.yaml", "--push", "oci:candidates").reference();
    ingot.run("verify", image, "--attach", "--sign", "k.key").expect(0);
    Ingot offline = ingot.through(List.of("unshare", "--net"));
    String[] publish = {"publish", image, "oci:release", "--results-key", "k.pub"};

    assertThat(
            offline.with("PATH", old + ":" + System.getenv("PATH")).run(publish).expect(3).stderr())
        .contains("cosign cannot check a signature: trusted root is required", "3.0.4")
        .doesNotContain("bad signature", "Remove it");
    offline.run(publish).expect(0);
  }
}
