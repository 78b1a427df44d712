package dev.ingot.verify.install;

import dev.ingot.check.Output;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Image;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import dev.ingot.system.Text;
import dev.ingot.verify.EngineShell;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import dev.ingot.verify.vm.BootFiles;
import dev.ingot.verify.vm.DirectBoot;
import dev.ingot.verify.vm.Qemu;
import java.util.Optional;

/**
 * An image that has bootc, and that this machine's QEMU can boot.
 *
 * @param name as the user wrote it
 * @param container its shell, as root
 * @param files empty if it lacks a kernel or an initramfs
 */
record InstallableImage(
    Invocation invocation,
    Qemu qemu,
    Engine engine,
    String name,
    Image image,
    EngineImage inEngine,
    Shell container,
    Optional<BootFiles> files) {

  /** Refuses any other image. */
  static InstallableImage of(
      Invocation invocation, Qemu qemu, Engine engine, String name, Image image) {
    EngineImage inEngine = new ImageTransfer(invocation, engine).ensureChecked(image);
    Shell container =
        new EngineShell.InLocalEngine(
                invocation.processes(), engine, EngineShell.isolated(inEngine.id()))
            .asRoot();
    Output facts =
        new ProbeRun(invocation)
            .output(container, Resources.text(InstallableImage.class, "installable.sh"));
    if (!facts.has("program")) {
      throw Failure.input(
          "%s has no bootc program, so it cannot be installed\nBuild it on a base that has one, such as quay.io/almalinuxorg/almalinux-bootc:9."
              .formatted(name));
    }
    if (facts.has("bound")) {
      throw Failure.input(
          "%s has logically bound images (%s), which the VM has no network to pull"
              .formatted(name, Text.firstFew(facts.column("bound"), 3)));
    }
    Optional<BootFiles> files = BootFiles.of(invocation, container, qemu);
    return new InstallableImage(invocation, qemu, engine, name, image, inEngine, container, files);
  }

  BootFiles requireBootFiles() {
    return files.orElseThrow(() -> new StepFailure(BootFiles.MISSING));
  }

  DirectBoot directBoot() {
    return new DirectBoot(invocation, qemu, engine, inEngine, requireBootFiles());
  }
}
