package dev.ingot.check.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.system.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real image, with what a policy should catch put in by a script. */
class PolicyIT {

  @TempDir private static Path directory;
  private static Ingot ingot;
  private static String image;

  @BeforeAll
  static void buildAnImageWithMiniconda() throws IOException {
    Files.writeString(
        directory.resolve("miniconda.sh"), Resources.text(PolicyIT.class, "miniconda.sh"));
    Files.writeString(
        directory.resolve("image.yaml"),
        """
        version: 1
        name: with-miniconda
        base: {from: '%s'}
        files:
          /tmp/miniconda.sh: {from: miniconda.sh, early: true}
        run: sh /tmp/miniconda.sh
        user: nobody # Who cannot look into /root.
        policy:
          denyPackages: ["conda*"]
          denyPaths: ["/opt/*conda*"]
          denyRepositories: [defaults, universe, unsigned]
          denyLicenses: [AGPL-3.0]
          unknownLicense: allow
        """
            .formatted(Bases.debian()));
    ingot = Ingot.in(directory).on(EngineRig.podman());
    image = ingot.run("build", "image.yaml").reference();
  }

  @Test
  void aMinicondaTreeThatAScriptPutInFailsThePolicyInTheLabel() throws IOException {
    ingot.run("verify", image, "--report", "denied.json").expect(1);

    assertThat(Files.readString(directory.resolve("denied.json")))
        .contains(
            "/opt/miniconda3 matches /opt/*conda*",
            "conda 24.1.2 (conda in /opt/miniconda3) matches conda*",
            "defaults https://repo.anaconda.com/pkgs/main (in /opt/miniconda3)",
            "(in /root/.condarc) matches defaults",
            "universe http://archive.example.com/ubuntu (in /etc/apt/sources.list.d/ubuntu.sources)",
            "(unsigned, in /etc/yum.repos.d/vendor.repo)",
            "strict-tool 1.0 (pip in /opt/miniconda3/lib/python3.12/site-packages) is under GNU Affero")
        .doesNotContain("secondary", "hunter2", "lenient");
  }

  @Test
  void whatIsAllowedPassesAndTheReportShowsWhy() throws IOException {
    Files.writeString(
        directory.resolve("allowed.yaml"),
        """
        version: 1
        name: allowed
        policy:
          denyPackages: ["conda*", nano]
          denyPaths: [/**/*.keytab, /tmp/tmp.*]
          denyRepositories: [multiverse]
          allow:
            - {package: "conda*", reason: Covered by our licence until 2027}
        """);

    assertThat(ingot.run("verify", image, "--profile", "allowed.yaml").expect(0).stdout())
        .containsPattern("PASS +policy +nothing is denied among \\d\\d+ packages")
        .contains("allowed conda: Covered by our licence until 2027");
  }

  @Test
  void aWildcardFollowsALinkedDirectoryAndSoDoesAnAllowance() throws IOException {
    String profile =
        "{version: 1, name: links, policy: {denyPaths: [/lib*/apt/apt-helper, /*/*/*/none]%s}}";
    Files.writeString(directory.resolve("link.yaml"), profile.formatted(""));
    Files.writeString(
        directory.resolve("real.yaml"),
        profile.formatted(", allow: {path: /usr/lib/apt/*, reason: wanted}"));

    assertThat(ingot.run("verify", image, "--profile", "link.yaml").expect(1).stdout())
        .contains("denied: /lib/apt/apt-helper");
    assertThat(ingot.run("verify", image, "--profile", "real.yaml").expect(0).stdout())
        .contains("allowed /lib/apt/apt-helper");
  }

  @Test
  void thePackagesAndLicencesOfTheBaseCountToo() throws IOException {
    Files.writeString(
        directory.resolve("base.yaml"),
        "{version: 1, name: base, policy: {denyLicenses: GPL-3.0-or-later, denyPaths: /bin/b*sh}}");

    assertThat(ingot.run("verify", image, "--profile", "base.yaml").expect(1).stdout())
        .containsPattern("denied: /bin/bash, .*bash");
  }
}
