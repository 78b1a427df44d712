package dev.ingot.verify.vm;

import dev.ingot.oci.Platform;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A QEMU that can boot images of one architecture.
 *
 * @param accelerated whether it has KVM. Without KVM, it emulates
 */
public record Qemu(Path program, Board board, boolean accelerated) {
  private static final Path KVM = Path.of("/dev/kvm");

  /** Enterprise Linux keeps its only QEMU off PATH. */
  private static final Path ENTERPRISE = Path.of("/usr/libexec/qemu-kvm");

  private static final Map<String, Board> BOARDS =
      Map.of(
          "amd64", new Board("x86_64", "q35", "ttyS0", "qemu-system-x86"),
          "arm64", new Board("aarch64", "virt,gic-version=max", "ttyAMA0", "qemu-system-arm"));

  /**
   * The machine for an architecture.
   *
   * @param architecture as QEMU and bootc name it
   */
  public record Board(String architecture, String machine, String console, String debianPackage) {}

  /** Fails, naming what to install, unless this machine has all that a boot needs. */
  public static Qemu find(Environment environment, Platform platform) {
    Board board = BOARDS.get(platform.architecture());
    if (board == null) {
      throw Failure.input("--on vm boots amd64 and arm64 images, not " + platform);
    }
    boolean sameArchitecture = platform.architecture().equals(Platform.current().architecture());
    String name = "qemu-system-" + board.architecture();
    Path program =
        environment
            .which(name)
            .or(
                () ->
                    Optional.of(ENTERPRISE)
                        .filter(file -> sameArchitecture && Files.isExecutable(file)))
            .orElseThrow(() -> missing(name, board.debianPackage() + " (with dnf, qemu-kvm-core)"));
    RootDisk.requireTools(environment);
    return new Qemu(program, board, sameArchitecture && hasKvm());
  }

  static Failure missing(String program, String packageName) {
    return Failure.environment(
        "--on vm needs %s. Install the package %s.".formatted(program, packageName));
  }

  List<String> kernelArguments() {
    String console = "console=" + board.console();
    // An emulator translates a library again for each address that it is loaded at.
    return accelerated ? List.of(console) : List.of(console, "norandmaps");
  }

  /** It boots with no firmware menu and no network, and exits instead of rebooting. */
  Command command(Path directory, String kernelArguments) {
    // In QEMU's options a comma is written twice.
    String escaped = directory.toString().replace(",", ",,") + "/";
    // A processor that is not running keeps the others spinning, so the VM never gets them all.
    int processors = Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));
    return Command.of(program.toString(), "-nodefaults", "-no-user-config", "-no-reboot")
        .with("-display", "none", "-nic", "none", "-sandbox", "on")
        .with("-machine", board.machine(), "-smp", String.valueOf(processors), "-m", "2048")
        .with("-accel", accelerated ? "kvm" : "tcg", "-cpu", "max")
        .with("-pidfile", directory.resolve(VirtualMachine.PID).toString())
        .with("-kernel", directory.resolve(BootFiles.KERNEL).toString())
        .with("-initrd", directory.resolve(BootFiles.INITRAMFS).toString())
        .with("-append", kernelArguments)
        .with("-drive", "if=virtio,format=raw,cache=unsafe,file=" + escaped + RootDisk.FILE)
        .with("-chardev", "file,id=console,path=" + escaped + VirtualMachine.CONSOLE_LOG)
        .with("-serial", "chardev:console")
        .with("-chardev", "stdio,id=agent,signal=off", "-device", "virtio-serial-pci")
        .with("-device", "virtserialport,chardev=agent,name=dev.ingot.agent")
        .with("-device", "virtio-rng-pci");
  }

  /**
   * Some clouds have a /dev/kvm without hardware virtualisation, which cannot boot an ordinary
   * kernel.
   */
  private static boolean hasKvm() {
    if (!Files.isReadable(KVM) || !Files.isWritable(KVM)) {
      return false;
    }
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("flags"))
          .findFirst()
          .map(flags -> flags.matches(".* (vmx|svm)\\b.*"))
          .orElse(true);
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public String toString() {
    return program + (accelerated ? " with KVM" : " without KVM, which takes a minute or two");
  }
}
