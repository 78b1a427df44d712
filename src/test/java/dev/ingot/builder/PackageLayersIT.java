package dev.ingot.builder;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Shell;
import dev.ingot.system.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Layers by package, with Debian's real packages and a real wheel, and what diff says of them. */
@Tag("slow")
class PackageLayersIT {

  private static final String PROFILE =
      """
      version: 1
      name: app
      base: {from: '%s', packageManager: apt}
      buildEnv: {PIP_DEFAULT_TIMEOUT: 180}
      packages: [%s]
      pip: [six==%s]
      env: {RELEASE: '%s'}
      checks:
        compiled:
          type: command
          run: python3 -v -c 'import six, json, pip' >/tmp/log 2>&1 && grep -q 'six.*pyc matches' /tmp/log && ! grep -e stale -e 'hash in bytecode' /tmp/log
      """;

  @TempDir Path directory;

  @Test
  void aRebuildWithAnotherEngineSharesAllButWhatChanged() throws IOException {
    String old = build("old", EngineRig.podman(), "nano", "1.16.0", "1").reference();
    String next = build("next", EngineRig.docker(), "nano, jq", "1.17.0", "2 | *x*").reference();
    Ingot verifier = Ingot.in(directory).on(EngineRig.podman());
    for (String image : List.of(old, next)) {
      assertThat(verifier.run("verify", image, "--attach").expect(0).stdout())
          .containsPattern("PASS +compiled")
          .containsPattern("PASS +checksums");
    }

    // It has no engine, so it reads the attached SBOMs.
    Ingot reader = Ingot.in(directory).with("INGOT_HOME", directory + "/reader");
    assertThat(
            reader
                .run("diff", old, next, "--report", "notes.md", "--report", "d.json")
                .expect(0)
                .stdout())
        .contains(
            "+ jq (deb)",
            "~ six (pip)  1.16.0 -> 1.17.0",
            "~ env RELEASE",
            "~ python: requirements")
        .doesNotContain("nano (deb)");
    assertThat(directory.resolve("notes.md"))
        .content()
        .contains("| six (pip) | 1.16.0 | 1.17.0 |", "2 \\| \\*x\\*");
    JsonNode download = Json.MAPPER.readTree(directory.resolve("d.json").toFile()).path("download");
    long base =
        Json.MAPPER
            .readTree(Shell.output("skopeo", "inspect", "--raw", Bases.debian()))
            .at("/layers/0/size")
            .asLong();
    assertThat(download.path("bytes").asLong())
        .isBetween(100_000L, (download.path("totalBytes").asLong() - base) / 8);
    assertThat(download.path("totalLayers").asInt()).isBetween(20, 99);
  }

  @Test
  void rpmsFilesKeepTheirTimesInALayerOfTheirOwn() {
    Fixtures.write(
        directory.resolve("context/big.spec"),
        """
        Name: big
        Version: 1
        Release: 1
        Summary: A test
        License: MIT
        BuildArch: noarch
        %description
        %install
        mkdir -p %{buildroot}/opt && head -c 2000000 /dev/zero >%{buildroot}/opt/big && touch -d 2020-01-01 %{buildroot}/opt/big
        %files
        /opt/big
        """);
    Shell.output(
        "rpmbuild", "-bb", "--define", "_topdir " + directory, directory + "/context/big.spec");
    Fixtures.write(
        directory.resolve("p.yaml"),
        """
        version: 1
        name: with-rpm
        base: {from: '%s'}
        files: {/big.rpm: {from: RPMS/noarch/big-1-1.noarch.rpm, early: true}}
        run: rpm --install --force-debian /big.rpm
        checks: {unchanged: {type: command, run: rpm --verify big}}
        """
            .formatted(Bases.debianWith("dnf", "rpm")));
    Ingot ingot = Ingot.in(directory).on(EngineRig.podman());

    String image =
        ingot
            .run("build", "p.yaml", "--push", "oci:out", "--tag", "localhost/with-rpm")
            .reference();

    ingot.run("verify", image, "--only", "unchanged").expect(0);
    assertThat(
            EngineRig.podman()
                .cli("history", "--no-trunc", "--format={{.CreatedBy}}", "localhost/with-rpm")
                .lines())
        .contains("ingot build: big.noarch");
  }

  @Test
  void eachChoiceOfLayersHasAFoundationOfItsOwn() throws IOException {
    Fixtures.write(
        directory.resolve("p.yaml"),
        "{version: 1, name: choice, base: {from: '%s'}, run: [touch /a, touch /b, touch /c]}"
            .formatted(Bases.busybox(directory)));
    Ingot ingot = Ingot.in(directory);
    String[] push = {"build", "p.yaml", "--push", "oci:out", "--cache-from", "oci:out"};
    String[] bySteps = ObjectArrays.concat(push, "--layers=steps");

    String split = ingot.on(EngineRig.podman()).run(push).reference();
    ingot.run(bySteps).expect(3);
    // Docker now has the split foundation, which must not pass for the other.
    assertThat(
            ingot
                .on(EngineRig.docker())
                .run("build", "p.yaml", "--cache-from", "oci:out")
                .expect(0)
                .stderr())
        .contains("reused from oci:");
    Ingot.Result whole = ingot.on(EngineRig.docker()).run(bySteps);

    assertThat(whole.stderr()).contains("building with Docker");
    assertThat(layersOf(whole.reference())).as("the base, three steps and the finish").isEqualTo(5);
    assertThat(ingot.run(push).reference()).isEqualTo(split);
    assertThat(ingot.run("build", "p.yaml", "--layers=packages").expect(2).stderr())
        .contains("needs --push");
  }

  private int layersOf(String image) throws IOException {
    Path manifest = directory.resolve("out/blobs/sha256").resolve(image.replaceFirst(".*:", ""));
    return Json.MAPPER.readTree(manifest.toFile()).path("layers").size();
  }

  private Ingot.Result build(
      String runner, EngineRig engine, String packages, String six, String release) {
    Fixtures.write(
        directory.resolve("p.yaml"), PROFILE.formatted(Bases.debian(), packages, six, release));
    return Ingot.in(directory)
        .on(engine)
        .with("INGOT_HOME", directory + "/" + runner)
        .run("build", "p.yaml", "--push", "oci:out");
  }
}
