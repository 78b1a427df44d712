package dev.ingot.verify.secureboot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.Platform;
import dev.ingot.rig.DebianBoot;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.ModuleKey;
import dev.ingot.rig.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real firmware, shim and kernel, and one image with modules from two keys of the same name. */
@Tag("real")
class SecureBootIT {
  private static final String KEYS =
      """
      kernel: {load: [dummy], args: [quiet]}
      checks:
        modules: {signer: Example modules, certificate: ours.der}
        ours: {type: loaded, names: [v4l2loopback]}
        device: {type: command, stage: boot, needs: ours, run: ls /dev/video7}
      """;

  @TempDir static Path directory;
  private static String image;

  @BeforeAll
  static void build() throws IOException {
    Tools.require("qemu-system-x86_64", "virt-fw-vars");
    Tools.requireThat(Platform.current().architecture().equals("amd64"), "an amd64 machine");
    Tools.requireThat(Files.exists(Path.of("/usr/lib/shim/shimx64.efi")), "Debian's shim-unsigned");
    ModuleKey ours = ModuleKey.create(directory, "ours");
    ModuleKey other = ModuleKey.create(directory, "other");
    String built = DebianBoot.build(directory, "signed", KEYS);
    sign(built, "v4l2loopback", ours);
    sign(built, "dummy", other);
    Fixtures.write(
        directory.resolve("modules/Containerfile"),
        """
        FROM %s
        COPY *.ko /tmp/
        RUN cd /usr/lib/modules/* && mv /tmp/*.ko updates/dkms && depmod "${PWD##*/}"
        """
            .formatted(built));
    image = "localhost/rig/signed:1";
    EngineRig.podman().cli("build", "--network=host", "--tag=" + image, directory + "/modules");
  }

  @Test
  void theEnrolledKeysModuleLoadsAndThatOfAnotherKeyWithTheSameNameDoesNot() {
    String output =
        ingot()
            .run("verify", image, "--on=vm", "--secure-boot=ours.der", "--report=r.json")
            .expect(1)
            .stdout();

    assertThat(output)
        .contains("vm --secure-boot=sha256:")
        .containsPattern("PASS +ours +loaded: v4l2loopback")
        .containsPattern("PASS +device")
        .containsPattern("FAIL +loaded +dummy is not loaded: .*Key was rejected by service")
        .containsPattern("FAIL +modules +dummy is not signed with the key of [^;]*\n")
        .containsPattern("FAIL +secure-boot +the kernel refuses dummy \\(Key was [a-z ]*\\)\n");
    assertThat(directory.resolve("r.json")).content().contains("--secure-boot=sha256:");
  }

  @Test
  void saysWhatIsWrongBeforeItBoots() {
    assertThat(refusal(ingot(), "--secure-boot=ours.der")).contains("--secure-boot needs --on vm");
    assertThat(refusal(ingot(), "--on=vm", "--secure-boot=ours.key"))
        .contains("--secure-boot: ours.key contains a private key");
    assertThat(refusal(ingot(), "--on=vm", "--secure-boot=gone.der")).contains("gone.der");
    assertThat(refusal(ingot().with("INGOT_SHIM", "/gone"), "--on=vm", "--secure-boot=ours.der"))
        .contains("the VM needs shim", "shim-unsigned");
  }

  private static String refusal(Ingot ingot, String... options) {
    String[] arguments = ("verify " + image + " " + String.join(" ", options)).split(" ", -1);
    Ingot.Result result = ingot.run(arguments);
    assertThat(result.exitCode()).isGreaterThan(1);
    return result.stderr();
  }

  /** Takes a module out of the image. The kernel reads only the last signature. */
  private static void sign(String built, String name, ModuleKey key) throws IOException {
    String encoded =
        EngineRig.podman()
            .run(built, "base64 -w0 $(find /usr/lib/modules -name %s.ko)".formatted(name));
    Path module = Files.createDirectories(directory.resolve("modules")).resolve(name + ".ko");
    key.sign(Files.write(module, Base64.getDecoder().decode(encoded)));
  }

  private static Ingot ingot() {
    return DebianBoot.ingot(directory);
  }
}
