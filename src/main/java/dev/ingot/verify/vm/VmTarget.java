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
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Site;
import dev.ingot.verify.Target;
import dev.ingot.verify.Visit;
import dev.ingot.verify.local.LocalMachine;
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
          // A busy machine must not pass for a fault of the image's.
          "no_timer_check systemd.default_timeout_start_sec=1h");

  @Override
  public void vet(Visit visit) {
    if (visit.subject().isPresent() && visit.suite().kind() != Kind.BOOTC) {
      throw Failure.input(
          "--on vm needs an image of \"kind: bootc\", as a container does not boot");
    }
    qemuFor(visit);
  }

  @Override
  public <T> List<T> visit(Visit visit, Function<Site, T> work) {
    ImageUnderTest underTest = visit.image(NAME);
    Invocation invocation = visit.invocation();
    Qemu qemu = qemuFor(visit);
    Machine machine = new LocalMachine(NAME, visit);
    Shell container =
        machine.host(underTest).shellFor(Probe.inImage("").with(Probe.Option.AS_ROOT));
    Optional<BootFiles> files =
        BootFiles.read(
            new ProbeRun(invocation).ask(container, BootFiles.script()),
            qemu.board().architecture());
    if (files.isEmpty()) {
      Finding unbootable =
          Finding.fail("cannot boot: the image needs exactly one kernel, with its initramfs");
      return List.of(work.apply(unbooted(site(machine, container, container), unbootable)));
    }

    // /tmp is often in memory, and an image may be tens of gigabytes.
    Path roomy =
        Path.of(invocation.environment().get("TMPDIR").orElse("/var/tmp")).toAbsolutePath();
    try (Cleanup.Held<Path> scratch = invocation.scratchDirectoryIn(roomy)) {
      Path directory = scratch.value();
      ChildProcess janitor = invocation.processes().start(janitor(directory));
      try (janitor) {
        invocation.progress().note("Making a disk for the VM");
        EngineImage image = underTest.inEngine();
        files.get().copy(invocation, underTest.engine(), image, directory);
        RootDisk.make(invocation, underTest.engine(), image, directory);
        invocation.progress().note("Booting %s under %s".formatted(files.get().version(), qemu));
        Command boot = qemu.command(directory, commandLine(files.get(), qemu));
        try (VirtualMachine vm = new VirtualMachine(invocation.processes(), boot, directory)) {
          return List.of(work.apply(booted(site(machine, container, vm), vm, visit)));
        }
      }
    }
  }

  private static Qemu qemuFor(Visit visit) {
    ImageUnderTest underTest = visit.image(NAME);
    Platform platform = underTest.image().platform();
    return Qemu.find(visit.invocation().environment(), platform);
  }

  private static Site site(Machine machine, Shell container, Shell vm) {
    return Site.of(
        NAME,
        machine.name(),
        placement -> isBeforeBoot(placement.probe()) ? container : vm,
        Map.of(Stage.HARDWARE, "a VM has no accelerator"));
  }

  private static Site booted(Site site, VirtualMachine vm, Visit visit) {
    Duration limit =
        visit.suite().checks().values().stream()
            .filter(VmTarget::judgesTheBoot)
            .map(CheckDefinition::timeout)
            .max(Comparator.naturalOrder())
            .orElse(UnitsCheck.USUAL_LIMIT);
    Optional<Finding> fault = vm.awaitBoot(limit);
    visit.invocation().cleanup().throwIfStopping();
    return fault.map(failure -> unbooted(site, failure)).orElse(site);
  }

  /** The checks that need no boot still run, as they may well name the cause. */
  private static Site unbooted(Site site, Finding failure) {
    Finding unknown = Finding.error("not run: %s", failure.summary());
    return site.unless(
        check ->
            isBeforeBoot(check.check().probe())
                ? Optional.empty()
                : Optional.of(judgesTheBoot(check) ? failure : unknown));
  }

  private static boolean judgesTheBoot(CheckDefinition check) {
    return check.check() instanceof UnitsCheck;
  }

  private static boolean isBeforeBoot(Probe probe) {
    return probe.options().contains(Probe.Option.BEFORE_BOOT);
  }

  /** Of two arguments with one name, the later counts. */
  private static String commandLine(BootFiles files, Qemu qemu) {
    return Stream.of(files.arguments(), ARGUMENTS, qemu.kernelArguments())
        .flatMap(List::stream)
        .collect(joining(" "));
  }

  private static Command janitor(Path directory) {
    return Command.of("/bin/sh", "-c", Resources.text(VmTarget.class, "janitor.sh"), "janitor")
        .with(
            String.valueOf(ProcessHandle.current().pid()),
            directory.toString(),
            VirtualMachine.PID);
  }
}
