package dev.ingot.builder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Await;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where images come from and where they go. */
class BasesIT {
  @TempDir Path directory;

  @OnBothEngines
  void skipsAMissingBaseAndPushesACandidateThatCanServeAsABase(EngineRig engine)
      throws IOException {
    Ingot ingot = Ingot.in(directory).on(engine);
    try (RegistryRig registry = RegistryRig.plain()) {
      String repository = registry.address() + "/candidates";
      write("'%s:absent', 'oci:nowhere', '%s'".formatted(repository, Bases.debian()), "first");
      Ingot.Result first = ingot.run("build", "p.yaml", "--push", repository);

      assertThat(first.stderr()).containsSubsequence(":absent was not found", "Trying oci:");
      assertThat(first.reference()).startsWith(repository + "@sha256:");
      assertThat(
              Shell.output("skopeo", "list-tags", "--tls-verify=false", "docker://" + repository))
          .contains("\"candidate-" + first.reference().replaceAll(".*:", ""));

      write("'" + first.reference() + "'", "second");
      assertThat(engine.run(ingot.run("build", "p.yaml").reference(), "ls /marks"))
          .isEqualTo("first\nsecond\n");
    }
  }

  @Test
  void usesTheEnginesCopyOnlyWhenTheRegistryCannotBeReached() throws IOException {
    EngineRig engine = EngineRig.podman();
    Ingot ingot = Ingot.in(directory).on(engine);
    try (RegistryRig registry = RegistryRig.plain()) {
      String name = registry.address() + "/base:1";
      engine.cli("tag", engine.debian(), name);
      write("'" + name + "'", "mark");
      assertThat(ingot.run("build", "p.yaml").expect(3).stderr()).contains("was not found");
    }

    assertThat(ingot.run("build", "p.yaml").expect(0).stderr()).contains("the engine's copy");
  }

  @Test
  void refusesABaseOfAnotherPlatformAndABuildWithNoEngine() throws IOException {
    Ingot ingot = Ingot.in(directory);
    write("'%s', '%s'".formatted(Bases.debian(), EngineRig.podman().debian()), "mark");

    assertThat(
            ingot
                .on(EngineRig.podman())
                .run("build", "p.yaml", "--platform=linux/s390x")
                .expect(3)
                .stderr())
        .contains("has no image for linux/s390x", "not linux/s390x");
    assertThat(ingot.run("build", "p.yaml").expect(3).stderr()).contains("needs Podman or Docker");
    assertThat(ingot.run("build", "p.yaml", "--push=oci:out:v1").expect(2).stderr())
        .contains("--push takes a repository");
  }

  @Test
  @Tag("real")
  void bootstrapsDebianOnceAndLeavesNothingWhenInterrupted() throws IOException {
    Tools.require("mmdebstrap");
    Ingot ingot = Ingot.in(directory).on(EngineRig.podman());
    write("'bootstrap:debian/bookworm'", "mark");
    try (Ingot.Running build = ingot.start("build", "p.yaml")) {
      Command find = Command.of("find", ingot.temporaryDirectory().toString(), "-name", "*.list");
      Await.until("packages", () -> Shell.run(find).stdout().contains("/dpkg/info/"));
      build.signal("TERM");
      build.await().expect(143);
    }
    assertThat(ingot.temporaryDirectory()).isEmptyDirectory();
    assertThat(Path.of("/proc/self/mounts")).content().doesNotContain(directory.toString());

    String built = ingot.run("build", "p.yaml", "--push=oci:out").reference();
    String candidate =
        "oci:" + directory.resolve("out") + built.replaceFirst(".*@sha256:", ":candidate-");
    assertThat(Shell.output("skopeo", "inspect", "--config", candidate))
        .contains("PATH=/usr/local/sbin:", "\"bash\"");
    assertThat(
            Shell.output(
                "sh",
                "-c",
                "tar -tf $(ls -S \"$0\"/*/*/*/*/*/* | head -n 1)",
                ingot.home().toString()))
        .contains("etc/debian_version")
        .doesNotContain("./etc/resolv.conf", "./etc/hostname");

    Ingot.Result again = ingot.on(EngineRig.docker()).run("build", "p.yaml");
    assertThat(again.stderr()).contains("in the cache is").doesNotContain("mmdebstrap");
    assertThat(EngineRig.docker().run(again.reference(), "ls /marks")).isEqualTo("mark\n");
  }

  private void write(String bases, String mark) throws IOException {
    Files.writeString(
        directory.resolve("p.yaml"),
        "version: 1\nname: based\nbase: {from: [%s]}\nfiles: {/marks/%s: {text: ''}}\n"
            .formatted(bases, mark));
  }
}
