package dev.ingot.builder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.PackageRepository;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInPackage;
import dev.ingot.rig.TestCa;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Real apt and dnf against signed repositories of stand-in packages. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PackagesIT {
  /** Leaves the base with no repository but the test's. */
  private static final String APT_ALONE = "/etc/apt/sources.list: {text: '', early: true}";

  private static final String RELEASE = "/etc/dnf/vars/releasever: {text: '9', early: true}";
  private static final String LOOK = "tool; cat /installed; ls /usr/share/stand-in";

  @TempDir Path directory;
  private PackageRepository apt;
  private PackageRepository dnf;

  @BeforeAll
  void serve() throws IOException {
    StandInPackage[] packages = {
      tool("1.0-1"), tool("2.0-1"), library("needed"), library("recommended")
    };
    apt = PackageRepository.apt("stable", "main", packages);
    dnf = PackageRepository.dnf(packages);
  }

  @AfterAll
  void stop() {
    apt.close();
    dnf.close();
  }

  @OnBothEngines
  void aptInstallsAPinWithoutRecommendsAndLeavesNoCache(EngineRig engine) throws IOException {
    Path asSaved = directory.resolve("key.txt");
    Files.writeString(
        asSaved, "\ufeff" + Files.readString(apt.armouredKey()).replace("\n", "\r\n"));
    String image = apt(engine, apt.url(), dnf.binaryKey() + ", " + asSaved).reference();

    assertThat(
            engine.run(image, LOOK + "; find /var/lib/apt/lists /var/cache/apt -size +0 -type f"))
        .isEqualTo("1.0-1\nscript\nneeded\n");
    assertThat(engine.run(image, "cat /etc/apt/preferences.d/*"))
        .contains("Pin: origin \"127.0.0.1\"", "Pin-Priority: 600");
  }

  @OnBothEngines
  void dnfInstallsAPinWithoutWeakDependenciesAndLeavesNoCache(EngineRig engine) throws IOException {
    String image = dnf(engine, dnf.binaryKey()).reference();

    assertThat(engine.run(image, LOOK + "; find /var/cache/dnf -type f"))
        .isEqualTo("1.0-1\nscript\nneeded\n");
  }

  @OnBothEngines
  void aPackageIsDownloadedOnceForAllBuildsOfAnEngine(EngineRig engine) throws IOException {
    apt(engine, apt.url(), apt.binaryKey().toString()).expect(0);
    dnf(engine, dnf.armouredKey()).expect(0);
    List<String> before = downloads();

    // A different key gives a different foundation, so its steps run.
    assertThat(engine.run(apt(engine, apt.url(), apt.armouredKey().toString()).reference(), "tool"))
        .isEqualTo("1.0-1\n");
    assertThat(
            dnf(
                    engine,
                    Files.writeString(
                        directory.resolve("key.asc"), Files.readString(dnf.armouredKey()) + "\n"))
                .expect(0)
                .stderr())
        .contains("building with");
    assertThat(downloads()).isNotEmpty().isEqualTo(before);
  }

  /** apt itself would install it, as its name and size are right. */
  @Test
  void aCachedPackageThatHasChangedIsDownloadedAgain() throws IOException {
    EngineRig engine = EngineRig.podman();
    apt(engine, apt.url() + "/", apt.binaryKey().toString()).expect(0);
    Path cache = Ingot.in(directory).temporaryDirectory();
    Shell.output(
        "find", cache.toString(), "-path", "*/apt/*", "-exec", "shred", "--exact", "{}", "+");
    int before = downloads().size();

    assertThat(
            engine.run(
                Ingot.in(directory).on(engine).run("build", "p.yaml", "--refresh").reference(),
                "tool"))
        .isEqualTo("1.0-1\n");
    assertThat(downloads()).hasSize(before + 2);
  }

  @Test
  void anHttpsRepositoryAndKeyWorkOnABaseWithNoCertificates() throws Exception {
    EngineRig engine = EngineRig.podman();
    TestCa ca = new TestCa(Files.createDirectory(directory.resolve("ca")));
    String url = apt.secureUrl(ca.server("127.0.0.1"));
    write(
        "{from: '%s', packageManager: apt}".formatted(engine.debian()),
        "{url: '%s', suite: stable, components: main, keys: '%<s/key.gpg'}".formatted(url),
        "/usr/local/share/ca-certificates/rig.crt: {from: %s, early: true}"
            .formatted(ca.rootFile()));
    Ingot ingot = Ingot.in(directory).on(engine);

    assertThat(ingot.run("build", "p.yaml").expect(3).stderr()).contains("certificate");
    assertThat(
            engine.run(ingot.run("build", "p.yaml", "--ca=" + ca.rootFile()).reference(), "tool"))
        .isEqualTo("1.0-1\n");
  }

  @Test
  void aWrongKeyFailsTheBuild() throws IOException {
    assertThat(apt(EngineRig.podman(), apt.url(), dnf.binaryKey().toString()).expect(1).stderr())
        .contains("the step \"repository vendor\" failed", "NO_PUBKEY");
    assertThat(dnf(EngineRig.podman(), apt.armouredKey()).expect(1).stderr())
        .contains("the step \"packages: tool=1.0-1\" failed", "GPG check FAILED");
  }

  @Test
  void aRepositoryThatDoesNotAnswerIsTheNetworksFault() throws IOException {
    PackageRepository gone = PackageRepository.apt("stable", "main");
    gone.close();

    assertThat(apt(EngineRig.docker(), gone.url(), apt.binaryKey().toString()).expect(3).stderr())
        .contains("the step \"repository vendor\" failed", "The network is at fault");
  }

  private List<String> downloads() {
    return Stream.concat(apt.served().stream(), dnf.served().stream())
        .filter(name -> name.matches(".*\\.(deb|rpm)"))
        .toList();
  }

  private Ingot.Result apt(EngineRig engine, String url, String keys) throws IOException {
    return build(
        engine,
        "{from: '%s', packageManager: apt}".formatted(engine.debian()),
        "{url: '%s', suite: stable, components: main, priority: 600, keys: [%s]}"
            .formatted(url, keys),
        APT_ALONE);
  }

  private Ingot.Result dnf(EngineRig engine, Path key) throws IOException {
    return build(
        engine,
        "{from: '%s', packageManager: dnf}".formatted(Bases.debianWith("dnf", "rpm")),
        "{url: '%s', keys: [%s]}".formatted(dnf.url(), key),
        RELEASE);
  }

  private Ingot.Result build(EngineRig engine, String base, String repository, String file)
      throws IOException {
    write(base, repository, file);
    return Ingot.in(directory).on(engine).run("build", "p.yaml");
  }

  private void write(String base, String repository, String file) throws IOException {
    Files.writeString(
        directory.resolve("p.yaml"),
        """
        version: 1
        name: packages
        base: %s
        repositories: {vendor: %s}
        packages: [tool=1.0-1]
        files: {%s}
        """
            .formatted(base, repository, file));
  }

  private static StandInPackage tool(String version) {
    return new StandInPackage("tool", version)
        .file("/usr/bin/tool", "#!/bin/sh\necho " + version)
        .needs("needed")
        .recommends("recommended")
        .afterInstall("echo script >/installed");
  }

  private static StandInPackage library(String name) {
    return new StandInPackage(name, "1-1").file("/usr/share/stand-in/" + name, "");
  }
}
