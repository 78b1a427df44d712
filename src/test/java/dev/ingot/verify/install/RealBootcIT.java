package dev.ingot.verify.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.Platform;
import dev.ingot.rig.Await;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import dev.ingot.verify.vm.Firmware;
import dev.ingot.verify.vm.Qemu;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs, upgrades and rolls back with the bootc of the base in INGOT_TEST_BOOTC_BASE. */
@Tag("real")
class RealBootcIT {
  private static final String BASE =
      Objects.requireNonNullElse(System.getenv("INGOT_TEST_BOOTC_BASE"), "");

  /** For a base whose boot loader is signed, by its vendor or with this certificate's key. */
  private static final Optional<Path> CERTIFICATE =
      Optional.ofNullable(System.getenv("INGOT_TEST_BOOTC_CERTIFICATE"))
          .map(file -> Path.of(file).toAbsolutePath());

  private static final Duration LIMIT = Duration.ofHours(2);

  @TempDir static Path directory;
  private static String old;

  @BeforeAll
  static void buildTheOldRelease() {
    Assumptions.assumeFalse(BASE.isEmpty(), "INGOT_TEST_BOOTC_BASE names no bootc image");
    Tools.require("qemu-system-x86_64", "qemu-img", "ssh", "ssh-keygen");
    Shell.output("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", directory + "/id");
    Fixtures.write(
        directory.resolve("release.yaml"),
        Resources.text(RealBootcIT.class, "release.yaml").replace("BASE", BASE));
    old = build("old", "");
  }

  @Test
  void aDiskImageBootsInPlainQemuAndAcceptsTheKey() throws IOException {
    run("disk", old, "-o", "os.qcow2", "--follow=example.com/os:stable", "--ssh-key=id.pub")
        .expect(0);

    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Command ssh =
        Command.of("ssh", "-F/dev/null", "-oBatchMode=yes", "-oStrictHostKeyChecking=no")
            .with("-oUserKnownHostsFile=/dev/null", "-oConnectTimeout=60", "-p" + port)
            .with("-i", directory + "/id", "root@127.0.0.1")
            .withTimeout(LIMIT);
    try (Invocation invocation = Shell.invocation(Map.of());
        ChildProcess qemu = invocation.processes().start(plainQemu(invocation, port))) {
      Await.until(
          "SSH", LIMIT, () -> !qemu.isAlive() || Shell.run(ssh.with("true")).exitCode() == 0);

      assertThat(
              Shell.run(ssh.with("bootc status; cat /proc/cmdline; ls /etc/systemd/system"))
                  .stdout())
          .contains("example.com/os:stable", "iommu=pt")
          .doesNotContain("ingot.vm", "ingot-agent");
    }
  }

  @Test
  void anImageInstallsAndBootsWithItsArguments() {
    List<String> arguments =
        new ArrayList<>(List.of("verify", old, "--on=vm", "--install", "--require=boot"));
    CERTIFICATE.ifPresent(file -> arguments.add("--secure-boot=" + file));

    assertThat(run(arguments.toArray(String[]::new)).expect(0).stdout())
        .containsPattern(CERTIFICATE.isPresent() ? "PASS +secure-boot" : "on vm --install \\(")
        .containsPattern("PASS +install +installed by its bootc .*read-only root")
        .containsPattern("PASS +loaded")
        .containsPattern("PASS +kernel-args");
  }

  @Test
  void aGoodPairUpgradesKeepsItsUserAndRollsBack() {
    String unsplit = build("good", Resources.text(RealBootcIT.class, "next-release.yaml"));
    String image = run("build", "good.yaml", "--push", "oci:candidates").reference();
    assertThat(run("diff", unsplit, image).expect(0).stdout())
        .as("the same, in layers by package")
        .contains("checks are the same");

    assertThat(upgradeTo(image).expect(0).stdout())
        .containsPattern("PASS +upgrade")
        .containsPattern("PASS +kernel-args +booted with iommu=pt release=2")
        .containsPattern("PASS +user-survives")
        .containsPattern("PASS +rollback");
  }

  @Test
  void aReleaseThatCannotBootFailsTheUpgrade() {
    assertThat(upgradeTo(build("panics", "kernel: {args: [rdinit=/nothing]}")).expect(1).stdout())
        .containsPattern("FAIL +upgrade +.* does not boot from the disk: the kernel panicked")
        .containsPattern("\\| .*Kernel panic")
        .containsPattern("SKIP +rollback");
  }

  @Test
  void aReleaseWhoseModuleDoesNotLoadFailsAndRollsBack() {
    String image = build("unloaded", "kernel: {args: [dummy.numdummies=none]}");

    assertThat(upgradeTo(image).expect(1).stdout())
        .containsPattern("FAIL +loaded +dummy")
        .containsPattern("PASS +rollback");
  }

  private static Command plainQemu(Invocation invocation, int port) {
    Qemu qemu = Qemu.find(invocation.environment(), Platform.current());
    return Command.of(qemu.program().toString(), "-machine", "q35", "-cpu", "max", "-m", "2048")
        .with("-accel", qemu.accelerated() ? "kvm" : "tcg", "-display", "none")
        .with(Firmware.find(qemu).newMachine(directory))
        .with("-drive", "if=virtio,file=" + directory.resolve("os.qcow2"))
        .with("-nic", "user,model=virtio,restrict=on,hostfwd=tcp:127.0.0.1:" + port + "-:22");
  }

  private static String build(String name, String keys) {
    Fixtures.write(
        directory.resolve(name + ".yaml"),
        "version: 1\nname: %s\nextends: release.yaml\n%s".formatted(name, keys));
    return run("build", name + ".yaml").reference();
  }

  private static Ingot.Result upgradeTo(String image) {
    return run("verify", image, "--on=vm", "--upgrade-from", old);
  }

  private static Ingot.Result run(String... arguments) {
    try (Ingot.Running ingot = Ingot.in(directory).on(EngineRig.podman()).start(arguments)) {
      Await.until("Ingot to end", LIMIT, () -> !ingot.process().isAlive());
      return ingot.await();
    }
  }
}
