package dev.ingot.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.PackageRepository;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInMachine;
import dev.ingot.rig.TestCa;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The preflight, inside a container, as the first step of a CI job. */
@Tag("slow")
class PreflightIT {
  private static final String ANCHORS = "/usr/local/share/ca-certificates";

  @TempDir Path directory;

  /** The OpenVINO job's first failure. The next "step" has only what GITHUB_ENV hands on. */
  @ParameterizedTest
  @ValueSource(strings = {"0", "1000"})
  void aProxyCaThatIsMountedButNotTrustedBecomesTrustedForLaterSteps(String user) throws Exception {
    TestCa ca = new TestCa(directory.resolve("ca"));
    Path mounted = Files.createDirectory(directory.resolve("mounted"));
    String root = Files.readString(ca.rootFile());
    Shell.output(
        "openssl",
        "x509",
        "-in",
        ca.rootFile().toString(),
        "-outform",
        "DER",
        "-out",
        mounted + "/proxy root.cer");
    Fixtures.write(mounted.resolve("cut.crt"), root.replaceFirst("\n.*\n-----END", "\n-----END"));
    Fixtures.write(mounted.resolve("key.crt"), Files.readString(ca.rootKeyFile()));
    Shell.output("chmod", "-R", "a+rX", mounted.toString());
    String job =
        """
        curl -s "$URL" >/dev/null || echo "before $?"
        export GITHUB_ENV=/tmp/env
        %s
        env -i $(cat /tmp/env) curl -sf "$URL" | head -n 1
        env -i $(cat /tmp/env) python3 -c "import urllib.request as u; print(u.urlopen('$URL').status)"
        . /tmp/ingot-trust/env
        grep -c BEGIN "$PIP_CERT" | sed 's/^[0-9][0-9][0-9]$/public roots stay/'
        ! grep PRIVATE "$PIP_CERT"
        """
            .formatted(Preflight.PATH);

    try (PackageRepository server = PackageRepository.apt("./", "")) {
      String url = server.secureUrl(ca.server("127.0.0.1")) + "/key.asc";
      Processes.Result result =
          EngineRig.podman()
              .attempt(
                  "run",
                  "--rm",
                  "--network=host",
                  "--user=" + user,
                  "--env=URL=" + url,
                  "--volume=" + mounted + ":" + ANCHORS + ":ro",
                  build(""),
                  "sh",
                  "-ec",
                  job);

      assertThat(result.stdout().lines())
          .as(result.stderr())
          .containsExactly(
              "before 60", "-----BEGIN PGP PUBLIC KEY BLOCK-----", "200", "public roots stay");
      assertThat(result.stderr()).contains("trusted 1 more", "cut.crt holds no whole certificate");
      assertThat(result.exitCode()).isZero();
    }
  }

  @Test
  void climbsTheLadderOfDevicesAndThenAsksTheImagesOwnDriver() {
    String image = build("accelerator: {vendor: intel-gpu}\nuser: '1000'");
    StandInMachine machine = new StandInMachine(directory);
    String device = "--device=/dev/dri";
    String group = "--group-add=4242";
    Path clinfo = directory.resolve("clinfo");
    String tool = "--volume=" + clinfo + ":/usr/bin/clinfo";

    assertThat(preflight(machine, image, 3)).contains("0 Intel GPU(s) on the PCI bus");
    machine.pci("0000:00:02.0", "8086", "9a49", "030000", "");
    assertThat(preflight(machine, image, 3)).contains("0 of 1 Intel GPU(s) bound to a driver");
    machine.pci("0000:00:02.0", "8086", "9a49", "030000", "i915").renderNode(128, "8086", 4242);
    assertThat(preflight(machine, image, 3))
        .contains("Start the container with --device /dev/dri.");
    assertThat(preflight(machine, image, 3, device))
        .contains("Permission denied", "--group-add 4242");
    Fixtures.script(clinfo, "exit 0");
    assertThat(preflight(machine, image, 3, device, group, tool)).contains("The image is at fault");
    Fixtures.script(clinfo, "echo 'Platform #0: Intel(R) OpenCL Graphics'");
    assertThat(preflight(machine, image, 0, device, group, tool)).contains("OK: 1 Intel GPU");
  }

  private String preflight(StandInMachine machine, String image, int exitCode, String... options) {
    Command run =
        EngineRig.podman()
            .command(
                "run",
                "--rm",
                "--network=none",
                "--volume=/sys/bus:/sys/bus",
                "--volume=/sys/class:/sys/class")
            .with(options)
            .with(image, Preflight.PATH);
    Processes.Result result =
        Shell.run(
            Command.of(machine.prefix()).with(run.arguments()).withVariables(run.variables()));
    assertThat(result.exitCode()).as(result.stderr()).isEqualTo(exitCode);
    return result.stderr();
  }

  private String build(String yaml) {
    Fixtures.write(
        directory.resolve("p.yaml"),
        "version: 1\nname: job\nbase: {from: '%s'}\n%s"
            .formatted(Bases.debianWith("ca-certificates", "curl", "python3"), yaml));
    return Ingot.in(directory).on(EngineRig.podman()).run("build", "p.yaml").reference();
  }
}
