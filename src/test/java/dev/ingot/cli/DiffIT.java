package dev.ingot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Images in an engine. {@code PackageLayersIT} compares stored ones, with real packages. */
class DiffIT {

  @TempDir Path directory;

  @OnBothEngines
  void namesTheChangesInKernelModulesSettingsAndChecks(EngineRig engine) {
    Ingot ingot = Ingot.in(directory).on(engine);
    String base = Bases.busybox(directory);
    String profile =
        """
        version: 1
        name: diffed
        base: {from: '%s'}
        files:
          /lib/modules/%2$s/kernel/dummy.ko: {text: ""}
          /lib/modules/%2$s/extra/%3$s.ko: {text: ""}
        workdir: /%3$s
        checks: {%3$s: {type: command, run: "true"}}
        """;
    Fixtures.write(directory.resolve("1.yaml"), profile.formatted(base, "6.1.0", "first"));
    Fixtures.write(directory.resolve("2.yaml"), profile.formatted(base, "6.2.0", "second"));
    String old = ingot.run("build", "1.yaml", "--tag", "localhost/diffed:1").reference();
    String next = ingot.run("build", "2.yaml", "--tag", "localhost/diffed:2").reference();

    assertThat(ingot.run("diff", old, next).expect(0).stdout())
        .containsSubsequence(
            "~ version  6.1.0 -> 6.2.0",
            "- first",
            "+ second",
            "~ WorkingDir  /first -> /second",
            "Checks: 1 added, 1 removed")
        .containsPattern("downloads [0-9.]+ k?B of [0-9.]+ MB")
        .doesNotContain("dummy");
    assertThat(ingot.run("diff", old, old).expect(0).stdout()).contains("They are the same image");
    assertThat(ingot.run("diff", old, next, "--report", "r.html").expect(2).stderr())
        .contains(".md or .json");
  }
}
