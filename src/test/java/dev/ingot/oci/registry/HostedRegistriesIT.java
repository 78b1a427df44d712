package dev.ingot.oci.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.Text;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The commands of a pipeline, through the personality of each hosted registry. */
@Tag("slow")
class HostedRegistriesIT {

  @TempDir static Path shared;
  private static RegistryRig registry;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    Tools.require("cosign");
    registry = RegistryRig.plain();
    Fixtures.write(
        shared.resolve("app.yaml"),
        """
        version: 1
        name: app
        base: {from: '%s'}
        files: {/etc/motd: {text: hello}}
        checks:
          motd: {type: file, path: /etc/motd}
          broken: {type: command, run: "false", default: false}
        """
            .formatted(Bases.busybox(shared)));
    Shell.output(
        "env",
        "COSIGN_PASSWORD=",
        "cosign",
        "generate-key-pair",
        "--output-key-prefix=" + shared.resolve("k"));
  }

  @AfterAll
  static void stop() {
    if (registry != null) {
      registry.close();
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DISTRIBUTION")
  void buildsAttachesAndPublishesAndAnAttachedFailureClosesTheGate(HostedRegistry hosted)
      throws IOException {
    try (FaultyProxy proxy = hosted.inFrontOf(registry.address())) {
      Fixtures.write(directory.resolve("config.json"), HostedRegistry.logIn(proxy));
      Ingot builder = Ingot.in(directory).with("DOCKER_CONFIG", directory.toString());
      Ingot verifier = builder.on(EngineRig.podman()).with("INGOT_HOME", directory + "/verifier");
      String release = proxy.address() + "/" + Text.enumName(hosted);
      String candidates = release + "/candidates";

      Ingot.Result built =
          builder.run(
              "build", shared + "/app.yaml", "--push", candidates, "--cache-from", candidates);
      String image = built.reference();
      Ingot.Result verified = verifier.run("verify", image, "--attach").expect(0);
      Ingot.Result published = builder.run("publish", image, release, "--sign", shared + "/k.key");

      assertThat(published.reference()).isEqualTo(image.replace("/candidates", ""));
      assertThat(verified.stderr()).contains("Attached the result", "Attached the SBOM");
      assertThat(built.stderr() + verified.stderr() + published.stderr())
          .doesNotContain("cannot read", "cannot write", "going on without");

      // The copy's results count too, and a pass on this machine does not outweigh a failure there.
      builder
          .on(EngineRig.podman())
          .with("INGOT_HOME", directory + "/other")
          .run("verify", published.reference(), "--attach", "--only", "broken")
          .expect(1);
      assertThat(
              verifier
                  .run("publish", published.reference(), "oci:" + directory + "/mirror")
                  .expect(1)
                  .stderr())
          .contains("broken failed");
    }
  }
}
