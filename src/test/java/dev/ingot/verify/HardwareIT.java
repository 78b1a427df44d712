package dev.ingot.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.StandInMachine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hardware checks on a machine with no GPU, and on one with a stand-in device tree. */
class HardwareIT {
  private static final int RENDER_GROUP = 4242;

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

  private StandInMachine withIntelGpu() {
    return new StandInMachine(directory)
        .pci("0000:00:02.0", "8086", "9a49", "030000", "i915")
        .renderNode(128, "8086", RENDER_GROUP);
  }
}
