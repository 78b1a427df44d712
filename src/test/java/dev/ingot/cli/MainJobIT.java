package dev.ingot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.engine.EngineKind;
import dev.ingot.profile.Preflight;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.OnEveryEngine;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInMachine;
import dev.ingot.rig.Tools;
import dev.ingot.system.Processes;
import dev.ingot.system.SafeFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the shipped profile to a published image, with real engines and a real registry. */
@Tag("slow")
class MainJobIT {
  private static final String PROFILE = "intel-gpu-debian";

  /** Shared, so that Debian is made once. */
  @TempDir static Path directory;

  @BeforeEach
  void forgetEarlierResults() {
    SafeFiles.deleteTree(Ingot.in(directory).home().resolve("state"));
  }

  @OnEveryEngine
  void buildsVerifiesAndPublishesAnImageThatOthersCanReadAndRun(EngineRig engine) {
    Tools.require("skopeo");
    boolean secured = engine.kind() == EngineKind.PODMAN && engine.prefix().isEmpty();
    try (RegistryRig registry = secured ? RegistryRig.secured() : RegistryRig.plain()) {
      Ingot user = Ingot.in(directory).on(engine);
      Ingot ingot =
          secured ? user.with("DOCKER_CONFIG", registry.dockerConfigDirectory().toString()) : user;
      String repository = registry.address() + "/release";
      String image = ingot.run("build", PROFILE).reference();
      List<String> publish =
          new ArrayList<>(List.of("publish", image, repository, "--tag", "stable"));
      if (secured) {
        publish.addAll(List.of("--ca", registry.caFile().toString()));
      }

      assertThat(ingot.run(publish.toArray(String[]::new)).expect(1).stderr())
          .as("never verified")
          .contains("The gate is closed", "No result is known");
      ingot.run("verify", image, "--only", "git").expect(0);
      assertThat(ingot.run(publish.toArray(String[]::new)).expect(1).stderr())
          .as("verified in part")
          .contains("the image stage is unproven", "opencl-driver");
      assertThat(ingot.run("verify", image).expect(0).stdout())
          .containsPattern("PASS +opencl-driver .*libigdrcl.so links")
          .contains("Unproven: hardware");
      String published = ingot.run(publish.toArray(String[]::new)).reference();

      Path pulled = directory.resolve("pulled-" + engine);
      String trust =
          secured ? "--src-cert-dir=" + registry.caFile().getParent() : "--src-tls-verify=false";
      Shell.output(
          "skopeo",
          "copy",
          trust,
          "--authfile=" + registry.authFile(),
          "docker://" + repository + ":stable",
          "oci:" + pulled + ":x");
      assertThat(published).startsWith(repository + "@sha256:");
      assertThat(Shell.output("skopeo", "inspect", "oci:" + pulled + ":x"))
          .contains("dev.ingot.checks");
      String id = EngineRig.podman().cli("pull", "--quiet", "oci:" + pulled + ":x").strip();
      assertThat(EngineRig.podman().run(id, "git --version")).startsWith("git version");
      // Podman keeps its cache mounts there.
      assertThat(ingot.temporaryDirectory().toFile().list())
          .allMatch(name -> name.startsWith("buildah-cache"));
      assertThat(engine.containers()).isEmpty();
    }
  }

  @OnBothEngines
  void aTagRebuiltWithoutTheDriversLibraryFailsAndIsNotPublished(EngineRig engine) {
    Ingot ingot = Ingot.in(directory).on(engine);
    String tag = "localhost/main-job:next";
    String destination = "oci:" + directory.resolve("release-" + engine.kind());
    Fixtures.write(
        directory.resolve("broken.yaml"),
        "version: 1\nname: broken\nextends: %s\nrun: rm \"$(cat /etc/OpenCL/vendors/intel.icd)\"\n"
            .formatted(PROFILE));
    ingot.run("build", PROFILE, "--tag", tag).expect(0);
    ingot.run("verify", tag).expect(0);

    ingot.run("build", "broken.yaml", "--tag", tag).expect(0);

    assertThat(ingot.run("publish", tag, destination).expect(1).stderr())
        .contains("a rebuilt tag must be verified again");
    assertThat(ingot.run("verify", tag).expect(1).stdout())
        .containsPattern("FAIL +opencl-driver .*/libigdrcl.so does not exist");
    assertThat(ingot.run("publish", tag, destination).expect(1).stderr())
        .contains("opencl-driver failed");
    assertThat(directory.resolve("release-" + engine.kind()).resolve("index.json")).doesNotExist();
  }

  /** The OpenVINO job's sixth failure: 35 tests failed obscurely after clinfo had "passed". */
  @Test
  void clinfoExitsZeroOnARunnerWithNoGpuButVerifyAndThePreflightBlameTheRunner() {
    EngineRig engine = EngineRig.podman();
    List<String> noGpu = new StandInMachine(directory).prefix();
    Ingot ingot = Ingot.in(directory).on(engine);
    String image = ingot.run("build", PROFILE).reference();

    assertThat(engine.run(image, "clinfo")).containsPattern("Number of platforms +0");
    assertThat(ingot.through(noGpu).run("verify", image, "--on", "host").expect(3).stdout())
        .contains("no Intel GPU on the PCI bus (expected 1)", "The host is at fault")
        .containsPattern("SKIP +opencl +needs devices");
    Processes.Result preflight =
        engine.attempt("run", "--rm", "--network=none", image, Preflight.PATH);
    assertThat(preflight.exitCode()).isEqualTo(3);
    assertThat(preflight.stderr()).contains("The runner is at fault");
    assertThat(
            ingot.run("publish", image, "oci:unproven", "--require", "hardware").expect(1).stderr())
        .contains("the hardware stage is unproven")
        .doesNotContain("devices failed");
  }
}
