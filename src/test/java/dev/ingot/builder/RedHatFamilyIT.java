package dev.ingot.builder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.PackageRepository;
import dev.ingot.rig.StandInPackage;
import dev.ingot.rig.StandInWheel;
import dev.ingot.rig.TestCa;
import dev.ingot.rig.WebServer;
import dev.ingot.system.Resources;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trust and pip with real dnf, on a Debian whose trust store has EL9's layout. */
class RedHatFamilyIT {
  @TempDir Path directory;

  @Test
  void dnfAndPipReachServersOfTheProfilesRootAndTheImageKeepsIt() throws Exception {
    EngineRig podman = EngineRig.podman();
    Ingot ingot = Ingot.in(directory).on(podman);
    TestCa ca = new TestCa(directory.resolve("ca"));
    new StandInWheel("vision", "1.0").addTo(directory.resolve("www"));
    StandInPackage python =
        new StandInPackage("python3.99", "1-1")
            .file("/usr/bin/python3.99", "#!/bin/sh\nexec /usr/bin/python3 \"$@\"");
    try (PackageRepository packages = PackageRepository.dnf(python);
        WebServer index = WebServer.secure(directory.resolve("www"), ca.server("127.0.0.1"))) {
      Fixtures.write(
          directory.resolve("p.yaml"),
          """
          version: 1
          name: red-hat
          base: {from: %s, packageManager: dnf}
          repositories: {vendor: {url: "%s", keys: "%<s/key.asc"}}
          buildEnv: {PIP_INDEX_URL: "%s"}
          python: {interpreter: python3.99}
          pip: [vision==1.0]
          trust: {certificates: %s}
          """
              .formatted(
                  base(ingot),
                  packages.secureUrl(ca.server("127.0.0.1")),
                  index.url(),
                  ca.rootFile()));
      String image = ingot.run("build", "p.yaml").reference();
      String script =
          """
          fetch() { python3 -c 'import urllib.request as r, vision; print(r.urlopen("%s").status)'; }
          rpm -q python3.99
          fetch
          openssl verify -no-CAfile -no-CAstore -CApath /etc/pki/tls/certs /etc/pki/ca-trust/source/anchors/* >&2
          update-ca-trust
          fetch
          test "$(grep -c BEGIN /etc/pki/tls/certs/ca-bundle.crt)" -gt 100
          readlink /etc/ssl/certs
          """
              .formatted(index.url());

      assertThat(
              podman.cli(
                  "run",
                  "--rm",
                  "--network=host",
                  "--http-proxy=false",
                  image,
                  "sh",
                  "-ec",
                  script))
          .isEqualTo("python3.99-1-1.noarch\n200\n200\n/etc/pki/tls/certs\n");
      assertThat(ingot.run("verify", image).expect(0).stdout())
          .containsPattern("PASS +trust")
          .containsPattern("PASS +python");
    }
  }

  private String base(Ingot ingot) {
    Fixtures.write(
        directory.resolve("layout.sh"), Resources.text(RedHatFamilyIT.class, "red-hat-layout.sh"));
    Fixtures.write(
        directory.resolve("base.yaml"),
        """
        version: 1
        name: red-hat-base
        base: {from: "%s", packageManager: apt}
        packages: [ca-certificates, python3-venv]
        files: {/layout.sh: {from: layout.sh, early: true}}
        run: sh /layout.sh
        """
            .formatted(Bases.debianWith("dnf", "rpm")));
    return ingot.run("build", "base.yaml").reference();
  }
}
