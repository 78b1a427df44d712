package dev.ingot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.Digest;
import dev.ingot.report.format.JsonFormat;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Docker's containerd store identifies an image by its manifest, and not by its config. */
@Tag("slow")
class ContainerdStoreIT {

  @TempDir Path directory;

  private final EngineRig engine = EngineRig.named("docker-containerd");

  @Test
  void aPulledImageGetsAnSbomAndIsNeverSaved() throws IOException {
    try (RegistryRig registry = RegistryRig.plain()) {
      String image =
          Ingot.in(directory)
              .run("build", profile(""), "--push", registry.address() + "/app")
              .reference();
      String since = Instant.now().toString();

      assertThat(Ingot.in(directory).on(engine).run("verify", image, "--attach").expect(0).stderr())
          .contains("Attached the SBOM");

      assertThat(saves(since)).isZero();
    }
  }

  @Test
  void anImageIsSavedAtMostOnceToLearnItsConfigDigest() throws IOException {
    Ingot builder = Ingot.in(directory).on(engine);
    String image = builder.run("build", profile("run: touch /built")).reference();
    String since = Instant.now().toString();

    builder.run("verify", image, "--report", "builder.json").expect(0);
    assertThat(saves(since)).as("by the user who built it").isZero();

    Ingot other = builder.with("INGOT_HOME", directory.resolve("other").toString());
    other.run("verify", image).expect(0);
    other.run("verify", image, "--report", "other.json").expect(0);
    assertThat(saves(since)).as("by another user").isOne();
    assertThat(configIn("other.json")).isEqualTo(configIn("builder.json"));
    assertThat(engine.cli("images")).doesNotContain("ingot/building");
  }

  private Digest configIn(String report) {
    return JsonFormat.read(directory.resolve(report), warning -> {}).get(0).image().configDigest();
  }

  private long saves(String since) {
    return engine
        .cli("events", "--since=" + since, "--until=" + Instant.now(), "--filter=event=save")
        .lines()
        .count();
  }

  private String profile(String more) throws IOException {
    String text =
        "version: 1\nname: app\nbase: {from: '%s'}\nchecks: {shell: {type: command, run: 'true'}}\n%s\n";
    return Files.writeString(
            directory.resolve("app.yaml"), text.formatted(Bases.busybox(directory), more))
        .toString();
  }
}
