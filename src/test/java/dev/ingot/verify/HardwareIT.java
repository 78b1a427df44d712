package dev.ingot.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInMachine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hardware checks on a machine with no GPU, and on one with a stand-in device tree. */
class HardwareIT {
  private static final int RENDER_GROUP = EngineRig.ROOTLESS_GROUP;

  @TempDir Path directory;

  @OnBothEngines
  void aUserWhoIsNotRootOpensTheGpuThroughItsNumericGroup(EngineRig engine) {
    StandInMachine machine = withIntelGpu().renderNode(129, "10de", 77).sharedWith(engine);
    Fixtures.write(
        directory.resolve("p.yaml"),
        """
        version: 1
        name: with-gpu
        base: {from: %s}
        user: "1000"
        accelerator: {vendor: intel-gpu}
        files:
          /usr/local/bin/clinfo:
            mode: "0755"
            text: |
              #!/bin/sh
              true <>/dev/dri/renderD128 || exit 0
              echo 'Platform #0: Intel(R) OpenCL Graphics'
              echo ' `-- Device #0: Intel(R) Arc(TM) Graphics'
        checks:
          sealed: {type: command, run: test ! -e /dev/dri}
          groups: {type: command, stage: hardware, run: id -G, stdout: "4242"}
          opencl: {type: opencl}
          two: {type: opencl, count: 2, default: false}
        """
            .formatted(engine.debian()));
    Ingot ingot = Ingot.in(directory).on(engine);
    String image = ingot.run("build", "p.yaml").reference();
    Ingot there = ingot.through(machine.prefix());

    assertThat(
            there.run("verify", image, "--on", "host", "--require", "hardware").expect(0).stdout())
        .containsPattern("PASS +devices +1 Intel GPU driven")
        .containsPattern("PASS +opencl +1 Intel GPU: Intel\\(R\\) Arc");
    assertThat(there.run("verify", image, "--on", "host", "--only", "two").expect(3).stdout())
        .contains("(expected 2)", "the machine has 1 Intel GPU", "The host is at fault");
  }

  @Test
  void withoutAnImageTheFirstMissingPrerequisiteIsReported() {
    StandInMachine machine =
        new StandInMachine(directory).pci("0000:00:1f.3", "8086", "a0c8", "040300", "snd");
    Fixtures.write(
        directory.resolve("p.yaml"), "version: 1\nname: bare\naccelerator: {vendor: intel-gpu}\n");
    Ingot there = Ingot.in(directory).through(machine.prefix());
    String[] verify = {"verify", "--profile", "p.yaml"};

    assertThat(there.run(verify).expect(3).stdout()).contains("no Intel GPU on the PCI bus");
    machine.pci("0000:00:02.0", "8086", "9a49", "030000", "");
    assertThat(there.run(verify).expect(3).stdout()).contains("0000:00:02.0 has no driver");
    // Another driver's render node, with or without a vendor, is not the GPU's.
    machine.pci("0000:00:02.0", "8086", "9a49", "030000", "xe");
    machine.renderNode(128, "1af4", RENDER_GROUP).node("/dev/dri/renderD129", RENDER_GROUP);
    assertThat(there.run(verify).expect(3).stdout()).contains("with 0 nodes");
    machine.renderNode(130, "8086", RENDER_GROUP);
    assertThat(there.run(verify).expect(0).stdout()).contains("1 Intel GPU driven and open");
  }

  @Test
  @Tag("slow")
  void rootlessPodmanWithRuncLosesTheUsersGroupsAndTheImageIsNotBlamed() {
    EngineRig engine = EngineRig.named("podman-rootless");
    Ingot ingot =
        Ingot.in(directory).on(engine).with("CONTAINERS_CONF", directory + "/containers.conf");
    Fixtures.write(directory.resolve("containers.conf"), "[engine]\nruntime = 'runc'\n");
    String image = buildFor("intel-gpu", engine, ingot);
    List<String> prefix = new ArrayList<>(withIntelGpu().prefix());
    Shell.output("mkdir", "-p", directory + "/machine/dev/mqueue"); // For --ipc=host.
    prefix.addAll(engine.prefix());
    String[] verify = {"verify", image, "--on", "host", "--only", "devices"};
    engine.cli("system", "migrate"); // Podman's namespace was made before the machine had a GPU.
    try {
      assertThat(ingot.through(prefix).run(verify).expect(3).stdout())
          .contains("no access to /dev/dri/renderD128", "must be crun");

      engine.cli("system", "migrate");
      Shell.output("chmod", "666", directory + "/machine/dev/dri/renderD128");
      ingot.through(prefix).run(verify).expect(0);
    } finally {
      engine.cli("system", "migrate");
    }
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"podman, 3, no-additional-gids-for-device-nodes", "podman-5, 0, PASS"})
  void aCdiFileThatPodmanIsTooOldForIsExplained(EngineRig engine, int exitCode, String said) {
    Ingot ingot = Ingot.in(directory).on(engine);
    String image = buildFor("nvidia", engine, ingot);
    Fixtures.write(
        directory.resolve("cdi/nvidia.yaml"),
        """
        cdiVersion: 0.7.0
        kind: nvidia.com/gpu
        devices:
          - name: all
            containerEdits: {deviceNodes: [{path: /dev/nvidia0}, {path: /dev/nvidiactl}], additionalGids: [44]}
        """);
    StandInMachine machine =
        new StandInMachine(directory).pci("0000:01:00.0", "10de", "2330", "030200", "nvidia");
    List<String> prefix =
        new ArrayList<>(machine.node("/dev/nvidia0", 44).node("/dev/nvidiactl", 44).prefix());
    // An overlay adds /etc/cdi for this command alone.
    prefix.addAll(
        List.of(
            "sh",
            "-ec",
            "mkdir -p etc work && cp -r cdi etc && mount -t overlay -o lowerdir=/etc,upperdir=etc,workdir=work etc /etc && exec \"$@\"",
            "with-cdi"));

    assertThat(
            ingot
                .through(prefix)
                .run("verify", image, "--on", "host", "--only", "card")
                .expect(exitCode)
                .stdout())
        .contains(said);
  }

  private String buildFor(String vendor, EngineRig engine, Ingot ingot) {
    Fixtures.write(
        directory.resolve("p.yaml"),
        """
        version: 1
        name: for-%1$s
        base: {from: %2$s}
        accelerator: {vendor: %1$s}
        checks: {card: {type: command, stage: hardware, run: test -c /dev/nvidia0}}
        """
            .formatted(vendor, engine.debian()));
    return ingot.run("build", "p.yaml").reference();
  }

  private StandInMachine withIntelGpu() {
    return new StandInMachine(directory)
        .pci("0000:00:02.0", "8086", "9a49", "030000", "i915")
        .renderNode(128, "8086", RENDER_GROUP);
  }
}
