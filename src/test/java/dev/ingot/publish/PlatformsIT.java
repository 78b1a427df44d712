package dev.ingot.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.rig.Arm64Emulation;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.PackageRepository;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInPackage;
import dev.ingot.rig.Tools;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One profile for amd64 and arm64, from the build to the published index. */
@Tag("real")
class PlatformsIT {
  private static final String BOTH = "--platform=linux/amd64,linux/arm64";
  private static final String PROFILE =
      """
      version: 1
      name: hello
      base: {from: "%s", packageManager: apt}
      packages: [hello]
      checks:
        hello: {type: command, run: "hello && dpkg --print-architecture"}
        card: {type: command, stage: hardware, run: "true"}
      """;

  /** Reading Debian's own package lists under emulation would take most of the test's time. */
  private static final String SMALL_REPOSITORY =
      """
      files: {/etc/apt/sources.list: {text: "# None", early: true}}
      repositories: {small: {url: "%s", suite: flat/, keys: "%s"}}
      """;

  @TempDir static Path shared;
  private static RegistryRig registry;
  private static PackageRepository packages;
  private static String base;

  @TempDir Path directory;

  @BeforeAll
  static void makeABaseForBoth() throws IOException {
    Tools.require("skopeo");
    registry = RegistryRig.plain();
    StandInPackage hello =
        new StandInPackage("hello", "1.0-1")
            .file("/usr/bin/hello", "#!/bin/sh\necho 'Hello, world!'\n");
    packages = PackageRepository.apt("flat/", "", hello);
    base = "oci:" + shared.resolve("base");
    try (Invocation invocation = Shell.invocation(Map.of())) {
      Stores stores = new Stores(invocation, ConnectionOptions.DEFAULT);
      Store store = stores.open(Reference.parse(base));
      List<StoredImage> images =
          Stream.of(Bases.debian(), Bases.debianFor(Platform.linux("arm64")))
              .map(name -> stores.images(Reference.parse(name)).get(0))
              .map(image -> new Copier(invocation).copy(image, store))
              .toList();
      store.tag(TestImage.indexOf(images), "latest");
    }
  }

  @AfterAll
  static void stopTheServers() {
    packages.close();
    registry.close();
  }

  @OnBothEngines
  void anIndexIsPublishedOnlyOnceEachPlatformIsProven(EngineRig engine) throws IOException {
    Ingot ingot = Ingot.in(directory).on(engine);
    Files.writeString(
        directory.resolve("hello.yaml"),
        PROFILE.formatted(base) + SMALL_REPOSITORY.formatted(packages.url(), packages.binaryKey()));
    String repository = registry.address() + "/" + engine.environment().get("INGOT_ENGINE");
    String release = repository + "/release:1";
    String index;
    boolean emulationEnds;
    try (Arm64Emulation emulation = new Arm64Emulation()) {
      emulationEnds = emulation.isTemporary();
      index = ingot.run("build", "hello.yaml", BOTH, "--push", repository).reference();

      // A pass on amd64 does not count for arm64, and an amd64 machine proves no arm64 hardware.
      ingot.run("verify", index, "--platform=linux/amd64").expect(0);
      assertThat(ingot.run("publish", index, release).expect(1).stderr())
          .contains("closed for " + index + " for linux/arm64")
          .doesNotContain("for linux/amd64");
      Ingot.Result onHost =
          ingot.run("verify", index, "--platform=linux/arm64", "--on=host", "--only=card");
      assertThat(onHost.expect(3).stderr()).contains("needs a machine that is linux/arm64");

      ingot.run("verify", index, "--attach", "--report=r.json", "--sbom=sbom.cdx.json").expect(0);
    }
    JsonNode reports = Json.MAPPER.readTree(directory.resolve("r.json").toFile()).path("platforms");
    assertThat(reports.findValuesAsText("platform")).containsExactly("linux/amd64", "linux/arm64");
    assertThat(reports.get(1).findValuesAsText("evidence")).contains("Hello, world!\narm64");
    assertThat(directory.resolve("sbom.cdx.json")).content().contains("arch=amd64");
    assertThat(directory.resolve("sbom-arm64.cdx.json")).content().contains("arch=arm64");

    // Another user, who has only what was attached.
    Ingot releaser = Ingot.in(Files.createDirectory(directory.resolve("releaser")));
    String published = releaser.run("publish", index, release).reference();
    assertThat(published).endsWith(index.substring(index.indexOf('@')));
    assertThat(skopeo(release, "--raw").findValuesAsText("architecture"))
        .containsExactly("amd64", "arm64");
    assertThat(skopeo(release, "--override-arch=arm64").path("Architecture").asText())
        .isEqualTo("arm64");

    if (emulationEnds) {
      saysWhenEmulationIsMissing(ingot, index);
    }
    anEngineKeepsBothPlatforms(ingot, engine);
  }

  @Test
  void locksDebiansOwnPackagesForEachPlatform() throws IOException {
    Ingot ingot = Ingot.in(directory).on(EngineRig.podman());
    Files.writeString(directory.resolve("hello.yaml"), PROFILE.formatted(base));
    Arm64Emulation emulation = new Arm64Emulation();
    try (emulation) {
      ingot.run("lock", "hello.yaml", BOTH).expect(0);
    }

    assertThat(directory.resolve("hello.lock"))
        .content()
        .containsSubsequence("linux/amd64", "hello=", "linux/arm64", "hello=");
  }

  private static void saysWhenEmulationIsMissing(Ingot ingot, String index) {
    String why = "cannot emulate linux/arm64. Install qemu-user-static";
    assertThat(ingot.run("verify", index, "--only=hello").expect(0).stderr())
        .contains("linux/arm64 is not verified", why);
    assertThat(ingot.run("verify", index, "--platform=linux/arm64").expect(3).stdout())
        .contains("ERROR", why);
  }

  private static void anEngineKeepsBothPlatforms(Ingot ingot, EngineRig engine) {
    List<String> names = ingot.run("build", "hello.yaml", BOTH).expect(0).stdout().lines().toList();
    assertThat(names)
        .containsExactly(
            "localhost/ingot/hello:latest-amd64", "localhost/ingot/hello:latest-arm64");
    assertThat(names)
        .map(name -> engine.cli("image", "inspect", "--format={{.Architecture}}", name).strip())
        .containsExactly("amd64", "arm64");
    assertThat(ingot.run("build", "hello.yaml", "--tag", names.get(1)).expect(0).stderr())
        .contains("was for linux/arm64, and is now for linux/amd64");
  }

  private static JsonNode skopeo(String image, String option) throws IOException {
    return Json.MAPPER.readTree(
        Shell.output("skopeo", "inspect", "--tls-verify=false", option, "docker://" + image));
  }
}
