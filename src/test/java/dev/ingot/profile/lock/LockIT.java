package dev.ingot.profile.lock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.Annotations;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.Stores;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.PackageRepository;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInPackage;
import dev.ingot.rig.StandInWheel;
import dev.ingot.rig.WebServer;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real apt, dnf and pip. An older version in a lock stands for a repository that has moved on. */
class LockIT {

  private static final StandInPackage[] PACKAGES = {
    new StandInPackage("tool", "1.0-1").file("/usr/share/tool", "").needs("needed"),
    needed("1.0-1"),
    needed("2.0-1")
  };

  @TempDir private Path directory;

  @Test
  void aptInstallsWhatIsLockedOrFails() throws IOException {
    EngineRig engine = EngineRig.docker();
    Ingot ingot = Ingot.in(directory).on(engine);
    try (PackageRepository apt = PackageRepository.apt("stable", "main", PACKAGES)) {
      String keys =
          """
          base: {from: '%s', packageManager: apt}
          repositories: {vendor: {url: '%s', suite: stable, components: main, keys: '%s'}}
          files: {/etc/apt/sources.list: {text: '', early: true}}
          packages: tool
          """
              .formatted(Bases.debian(), apt.url(), apt.binaryKey());
      profile(keys + "run: 'true'");
      ingot.run("lock", "p.yaml").expect(0);
      String first = Files.readString(lock());
      assertThat(first)
          .contains("- bash=", "- needed=2.0-1")
          .doesNotContain("127.0.0.1", "/ingot-tests/");

      edit("needed=2.0-1", "needed=1.0-1");
      assertThat(engine.run(ingot.run("build", "p.yaml").reference(), "cat /usr/share/needed"))
          .isEqualTo("1.0-1");

      profile(keys + "run: dpkg --purge tool");
      assertThat(ingot.run("build", "p.yaml").expect(1).stderr())
          .contains("locked, but not installed: package tool=1.0-1");

      profile(keys + "run: 'true'");
      edit("needed=1.0-1", "needed=0.9-1");
      assertThat(ingot.run("build", "p.yaml").expect(1).stderr())
          .contains("the step \"packages: tool\" failed", "needed", "ingot lock");

      assertThat(ingot.run("lock", "p.yaml").expect(0).stdout())
          .isEqualTo("~ package needed 0.9-1 -> 2.0-1\n");
      assertThat(lock()).hasContent(first);
    }
  }

  @Test
  @Tag("slow")
  void dnfInstallsWhatIsLocked() throws IOException {
    EngineRig engine = EngineRig.podman();
    Ingot ingot = Ingot.in(directory).on(engine);
    try (PackageRepository dnf = PackageRepository.dnf(PACKAGES)) {
      profile(
          """
          base: {from: '%s', packageManager: dnf}
          repositories: {vendor: {url: '%s', keys: '%s'}}
          files: {/etc/dnf/vars/releasever: {text: '9', early: true}}
          packages: tool
          """
              .formatted(Bases.debianWith("dnf", "rpm"), dnf.url(), dnf.binaryKey()));
      ingot.run("lock", "p.yaml").expect(0);

      edit("needed=2.0-1", "needed=1.0-1");

      assertThat(engine.run(ingot.run("build", "p.yaml").reference(), "cat /usr/share/needed"))
          .isEqualTo("1.0-1");
    }
  }

  @Test
  void pipInstallsWhatIsLocked() throws IOException {
    EngineRig engine = EngineRig.podman();
    Ingot ingot = Ingot.in(directory).on(engine);
    Path index = directory.resolve("index");
    new StandInWheel("tool", "1.0").needs("needed").addTo(index);
    new StandInWheel("needed", "1.0").code("print('old')").addTo(index);
    new StandInWheel("needed", "2.0").code("print('new')").addTo(index);
    try (WebServer server = WebServer.plain(index)) {
      profile(
          "base: {from: '%s'}\nbuildEnv: {PIP_INDEX_URL: '%s'}\npip: tool"
              .formatted(Bases.debianWith("ca-certificates", "curl", "python3"), server.url()));
      ingot.run("lock", "p.yaml").expect(0);
      assertThat(lock()).content().contains("- python3-venv=").doesNotContain("http:");

      edit("needed==2.0", "needed==1.0");

      assertThat(engine.run(ingot.run("build", "p.yaml").reference(), "python3 -c 'import needed'"))
          .isEqualTo("old\n");
    }
  }

  @Test
  void theBaseStaysWhenItsTagMovesAndIsNamedInTheAnnotations() throws IOException {
    Ingot ingot = Ingot.in(directory);
    try (Invocation invocation = Shell.invocation(Map.of())) {
      Stores stores = new Stores(invocation, ConnectionOptions.DEFAULT);
      Store bases = stores.open(LayoutReference.of(directory.resolve("bases")));
      Manifest old = tagABase(bases, "old");
      profile("base: {from: 'oci:bases:latest'}");
      ingot.run("lock", "p.yaml").expect(0);
      Manifest moved = tagABase(bases, "new");

      String built =
          ingot.run("build", "p.yaml", "--push=oci:" + directory.resolve("out")).reference();

      assertThat(
              Json.MAPPER
                  .readTree(stores.manifest(Reference.parse(built)).bytes())
                  .path("annotations")
                  .toString())
          .isEqualTo("{\"%s\":\"%s\"}", Annotations.BASE_DIGEST, old.digest());
      assertThat(ingot.run("lock", "p.yaml").expect(0).stdout())
          .isEqualTo("~ base %s -> %s\n", old.digest(), moved.digest());
    }
    profile("base: {from: 'oci:bases:latest'}\npip: numpy");
    assertThat(ingot.run("build", "p.yaml").expect(2).stderr())
        .contains("p.lock no longer matches p.yaml", "+ pip numpy");
  }

  private static Manifest tagABase(Store store, String revision) {
    ObjectNode config =
        Json.MAPPER
            .createObjectNode()
            .put("os", "linux")
            .put("architecture", Platform.current().architecture());
    config.putObject("rootfs").putArray("diff_ids");
    config.putObject("config").putObject("Labels").put(Annotations.REVISION, revision);
    Manifest manifest =
        Manifest.image(
            store.putBlob(MediaTypes.CONFIG, config.toString().getBytes(UTF_8)),
            List.of(),
            Map.of());
    store.tag(manifest, "latest");
    return manifest;
  }

  private void profile(String keys) throws IOException {
    Files.writeString(directory.resolve("p.yaml"), "version: 1\nname: p\n" + keys);
  }

  private void edit(String pin, String other) throws IOException {
    assertThat(lock()).content().contains(pin);
    Files.writeString(lock(), Files.readString(lock()).replace(pin, other));
  }

  private Path lock() {
    return directory.resolve("p.lock");
  }

  private static StandInPackage needed(String version) {
    return new StandInPackage("needed", version).file("/usr/share/needed", version);
  }
}
