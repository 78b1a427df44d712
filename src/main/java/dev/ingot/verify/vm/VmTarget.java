package dev.ingot.verify.vm;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Kind;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.boot.BootChecks;
import dev.ingot.check.boot.UnitsCheck;
import dev.ingot.engine.EngineImage;
import dev.ingot.oci.Platform;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import dev.ingot.verify.Host;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Target;
import dev.ingot.verify.Verification;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The image's own kernel, initramfs and files, booted with no device and no boot loader. */
public record VmTarget() implements Target {
  public static final String NAME = "vm";

  private static final List<String> ARGUMENTS =
      List.of(
          BootChecks.IN_VM,
          "root=/dev/vda rootfstype=ext4 rw fsck.mode=skip",
          "systemd.wants=" + RootDisk.AGENT_UNIT,
          // The disk's files have no labels, there is no boot loader, and nobody is at the console.
          "selinux=0 systemd.mask=bootloader-update.service systemd.firstboot=0 systemd.getty_auto=0",
          // A boot that has failed ends at once.
          "panic=-1 rd.shell=0 rd.emergency=poweroff",
          // A busy machine must not be mistaken for a broken image.
          "no_timer_check systemd.default_timeout_start_sec=1h");

  @Override
  public void validate(Verification verification) {
    if (verification.image().isPresent() && verification.suite().kind() != Kind.BOOTC) {
      throw Failure.input(
          "--on vm needs an image of \"kind: bootc\", as a container does not boot");
    }
    qemuFor(verification);
  }

  @Override
  public <T> List<T> forEachMachine(Verification verification, Function<Machine, T> action) {
    ImageUnderTest underTest = verification.requireImage(NAME);
    Invocation invocation = verification.invocation();
    Qemu qemu = qemuFor(verification);
    Shell container = underTest.localShell().asRoot();
    String name = Host.localName(invocation);
    Optional<BootFiles> files =
        BootFiles.read(
            new ProbeRun(invocation).output(container, BootFiles.script()),
            qemu.board().architecture());
    if (files.isEmpty()) {
      Finding unbootable =
          Finding.fail("cannot boot: the image needs exactly one kernel, with its initramfs");
      return List.of(
          action.apply(new Guest(NAME, name, container, container, Optional.of(unbootable))));
    }

    // /tmp is often in memory, and an image may be tens of gigabytes.
    Path parent =
        Path.of(invocation.environment().get("TMPDIR").orElse("/var/tmp")).toAbsolutePath();
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectoryIn(parent)) {
      Path directory = scratch.value();
      ChildProcess watchdog = invocation.processes().start(watchdog(directory));
      try (watchdog) {
        invocation.progress().note("Making a disk for the VM");
        EngineImage image = underTest.inEngine();
        files.get().copy(invocation, underTest.engine(), image, directory);
        RootDisk.make(invocation, underTest.engine(), image, directory);
        invocation.progress().note("Booting %s under %s".formatted(files.get().version(), qemu));
        Command boot = qemu.command(directory, commandLine(files.get(), qemu));
        try (VirtualMachine vm = new VirtualMachine(invocation, boot, directory)) {
          return List.of(
              action.apply(new Guest(NAME, name, container, vm, awaitBoot(vm, verification))));
        }
      }
    }
  }

  private static Qemu qemuFor(Verification verification) {
    ImageUnderTest underTest = verification.requireImage(NAME);
    Platform platform = underTest.image().platform();
    return Qemu.find(verification.invocation().environment(), platform);
  }

  /** Returns the failure, if the VM does not boot. */
  private static Optional<Finding> awaitBoot(VirtualMachine vm, Verification verification) {
    Duration timeout =
        verification.suite().checks().values().stream()
            .filter(VmTarget::judgesTheBoot)
            .map(CheckDefinition::timeout)
            .max(Comparator.naturalOrder())
            .orElse(UnitsCheck.DEFAULT_BOOT_TIMEOUT);
    Optional<Finding> failure = vm.awaitBoot(timeout);
    verification.invocation().cleanup().throwIfStopping();
    return failure;
  }

  private static boolean judgesTheBoot(CheckDefinition check) {
    return check.check() instanceof UnitsCheck;
  }

  private static boolean isBeforeBoot(Stage stage, Probe probe) {
    return stage == Stage.IMAGE || probe.options().contains(Probe.Option.BEFORE_BOOT);
  }

  /** If two arguments have the same name, the later one wins. */
  private static String commandLine(BootFiles files, Qemu qemu) {
    return Stream.of(files.arguments(), ARGUMENTS, qemu.kernelArguments())
        .flatMap(List::stream)
        .collect(joining(" "));
  }

  private static Command watchdog(Path directory) {
    return Command.of("/bin/sh", "-c", Resources.text(VmTarget.class, "watchdog.sh"), "watchdog")
        .with(
            String.valueOf(ProcessHandle.current().pid()),
            directory.toString(),
            VirtualMachine.PID);
  }

  /** The VM, with a container beside it for the checks that must see the image before a boot. */
  private record Guest(
      String target, String name, Shell container, Shell vm, Optional<Finding> bootFailure)
      implements Machine {
    @Override
    public Shell shell(Probe.Scope scope, Stage stage, Probe probe) {
      return isBeforeBoot(stage, probe) ? container : vm;
    }

    @Override
    public Map<Stage, String> skippedStages() {
      return Map.of(Stage.HARDWARE, "a VM has no accelerator");
    }

    /** Checks that need no boot still run after a failed one: they may find the cause. */
    @Override
    public Optional<Finding> blocker(CheckDefinition check) {
      return bootFailure
          .filter(
              failure ->
                  judgesTheBoot(check) || !isBeforeBoot(check.stage(), check.check().probe()))
          .map(
              failure ->
                  judgesTheBoot(check) ? failure : Finding.error("not run: %s", failure.summary()));
    }
  }
}
