package dev.ingot.builder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** examples/model-server: two stages that compile a C program on intel-gpu-debian. */
@Tag("real")
class ModelServerIT {
  /** The second engine takes the first one's foundation from here. */
  @TempDir static Path foundations;

  @TempDir Path directory;

  @OnBothEngines
  void isBuiltVerifiedAndPublishedAndABadEditIsNot(EngineRig engine) throws IOException {
    PathUtils.copyDirectory(Path.of("examples/model-server"), directory);
    Fixtures.write(
        directory.resolve("cached.yaml"),
        "version: 1\nname: model-server\nextends: ingot.yaml\nbase: {from: \"%s\"}"
            .formatted(Bases.debian()));
    Ingot ingot = Ingot.in(directory).on(engine);
    String cache = "oci:" + foundations;
    try (RegistryRig registry = RegistryRig.plain()) {
      String repository = registry.address() + "/model-server";

      String candidate =
          ingot.run("build", "cached.yaml", "--cache-from", cache, "--push", cache).reference();
      assertThat(ingot.run("verify", candidate).expect(0).stdout())
          .containsPattern("PASS +opencl-driver")
          .containsPattern("PASS +answers");
      String published = ingot.run("publish", candidate, repository, "--tag=stable").reference();
      assertThat(
              Shell.output(
                  "skopeo",
                  "inspect",
                  "--tls-verify=false",
                  "--config",
                  "--raw",
                  "docker://" + published))
          .contains("\"User\":\"65534:65534\"", "8080/health\"]", "/srv/server.py\"]");

      Path source = directory.resolve("predict.c");
      Files.writeString(source, Files.readString(source).replace("1.5", "-1.5"));
      Ingot.Result rebuilt = ingot.run("build", "cached.yaml", "--cache-from", cache);
      assertThat(rebuilt.stderr()).containsPattern("Foundation \\w+: reused");
      String edited = rebuilt.reference();
      assertThat(engine.run(edited, "predict 3 1; command -v gcc || :")).isEqualTo("0.0067\n");
      assertThat(ingot.run("verify", edited, "--only=predict").expect(1).stdout())
          .containsPattern("FAIL +predict");
      ingot.run("publish", edited, repository, "--tag=stable").expect(1);
    }
  }
}
