package dev.ingot.verify.vm;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Platform;
import dev.ingot.system.Environment;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QemuTest {
  private static final Environment BARE = new Environment(Map.of("PATH", ""));

  @Test
  void saysWhatToInstall() {
    String foreign =
        Platform.current().architecture().equals("arm64") ? "linux/amd64" : "linux/arm64";

    assertThatThrownBy(() -> Qemu.find(BARE, Platform.parse(foreign)))
        .hasMessageContaining("Install the package qemu-system-");
  }

  @Test
  void refusesAnArchitectureThatItHasNoMachineFor() {
    assertThatThrownBy(() -> Qemu.find(BARE, Platform.parse("linux/s390x")))
        .hasMessageContaining("boots amd64 and arm64");
  }
}
