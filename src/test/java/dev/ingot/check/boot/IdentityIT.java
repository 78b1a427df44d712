package dev.ingot.check.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.DebianBoot;
import dev.ingot.rig.EngineRig;
import java.nio.file.Path;
import org.assertj.core.util.Files;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's packages that make an identity when installed, and files that a program must read. */
@Tag("slow")
class IdentityIT {
  @TempDir static Path directory;
  private static String image;

  @BeforeAll
  static void build() {
    image =
        DebianBoot.build(
            directory,
            "identity",
            """
            run:
              - apt-get update -qq && apt-get install -qq --no-install-recommends openssh-server open-iscsi nvme-cli ssl-cert ca-certificates && rm -r /var/lib/apt/lists/*
              - echo 0123456789abcdef0123456789abcdef >/etc/machine-id
              - mkdir /usr/lib/vendor && cp /usr/lib/*/libz.so.1 /usr/lib/vendor/
              - cp /etc/ssl/certs/ssl-cert-snakeoil.pem /usr/local/share/ca-certificates/own.crt
            files:
              /etc/ld.so.conf.d/vendor.conf: {text: /usr/lib/vendor}
              /usr/lib/udev/hwdb.d/70-vendor.hwdb: {text: "usb:v1234*\\n VENDOR_CARD=1\\n"}
            checks:
              units: {ignore: [nvmf-autoconnect.service]} # This kernel is without its module.
              sshd: {type: command, stage: boot, needs: units, run: systemctl is-active ssh && ls /etc/ssh/ssh_host_ed25519_key /etc/ssl/private/ssl-cert-snakeoil.key}
            """);
  }

  @Test
  void theBuildLeavesOutEveryIdentityAndAppliesTheFiles() {
    assertThat(DebianBoot.ingot(directory).run("verify", image).stdout())
        .containsPattern("PASS +bootc");
    assertThat(
            EngineRig.podman()
                .run(
                    image,
                    "find /etc/ssh/*key* /etc/machine-id /etc/nvme/host* /etc/ssl/private -type f -size +0 2>/dev/null || :; cat /etc/iscsi/initiatorname.iscsi; systemd-hwdb query usb:v1234 | grep CARD; ldconfig -p | grep -o /usr/lib/vendor.*"))
        .isEqualToIgnoringWhitespace("GenerateName=yes VENDOR_CARD=1 /usr/lib/vendor/libz.so.1");
  }

  @Test
  @Tag("real")
  void aMachineMakesItsOwnHostKeys() {
    assertThat(DebianBoot.ingot(directory).run("verify", image, "--on", "vm").stdout())
        .containsPattern("PASS +units")
        .containsPattern("PASS +sshd");
  }

  @Test
  void anImageThatHasAnIdentityFails() {
    assertThat(
            report(
                "ssh-keygen -q -N '' -t ed25519 -f /etc/ssh/ssh_host_ed25519_key; echo 0123 >/etc/machine-id; echo x >/var/lib/systemd/random-seed",
                1))
        .contains(
            "every machine would share /etc/ssh/ssh_host_ed25519_key,",
            "/etc/machine-id, /var/lib/systemd/random-seed");
  }

  @Test
  void eachFileWithoutEffectIsNamed() {
    assertThat(
            report(
                """
                cp /usr/lib/*/libzstd.so.1 /usr/local/lib/
                cp /usr/lib/udev/hwdb.d/70-vendor.hwdb /usr/lib/udev/hwdb.d/71-late.hwdb
                openssl req -x509 -newkey ed25519 -nodes -keyout /dev/null -subj /CN=late -out /usr/local/share/ca-certificates/late.crt
                mkdir -p $home/updates; touch $home/updates/late.ko
                echo 'options virtio-blk queue_depth=8' >/etc/modprobe.d/late.conf
                echo 'options v4l2loopback debug=1' >/etc/modprobe.d/fine.conf
                echo kernel.numa_balancing=0 >/etc/sysctl.d/90-numa
                """,
                0))
        .contains(
            "/usr/local/lib/libzstd.so.1 (ldconfig",
            "71-late.hwdb (systemd-hwdb",
            "late.crt (the CA update",
            "late.ko (depmod",
            "late.conf (dracut",
            "90-numa (its name must end in .conf)")
        .doesNotContain("fine.conf");
  }

  private static String report(String script, int exitCode) {
    String changed = DebianBoot.changed(directory, image, script);
    DebianBoot.ingot(directory)
        .run("verify", changed, "--only", "bootc", "--report", "r.json")
        .expect(exitCode);
    return Files.contentOf(directory.resolve("r.json").toFile(), "UTF-8");
  }
}
