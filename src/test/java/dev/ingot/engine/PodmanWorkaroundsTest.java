package dev.ingot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.system.Environment;
import dev.ingot.system.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodmanWorkaroundsTest {
  private static final String ALL_CAPABILITIES = "CapEff:\t000001ffffffffff\n";

  @TempDir Path root;
  private PodmanWorkarounds workarounds;
  private JsonNode usualDefaults;

  @BeforeEach
  void describeAnOrdinaryMachine() throws IOException {
    write("proc/self/uid_map", "         0          0 4294967295\n");
    write("proc/self/status", ALL_CAPABILITIES);
    write("proc/sys/kernel/pid_max", "32768\n");
    write(
        "proc/self/limits",
        """
        Max stack size            8388608              unlimited            bytes
        Max processes             96345                96345                processes
        Max open files            1024                 20000                files
        Max locked memory         65536                65536                bytes
        """);
    write("sys/fs/cgroup/unified/cgroup.controllers", "\n");
    Files.createDirectories(root.resolve("run/systemd/system"));
    assertThat(write("bin/runc", "").toFile().setExecutable(true)).isTrue();
    workarounds = new PodmanWorkarounds(root, new Environment(Map.of("PATH", root + "/bin")));
    usualDefaults =
        Json.MAPPER.readTree(
            """
            {"host": {"cgroupManager": "systemd", "eventLogger": "journald",
                      "ociRuntime": {"name": "crun"}}}
            """);
  }

  @Test
  void changesNothingOnAnOrdinaryMachine() {
    assertThat(workarounds.globalOptions(usualDefaults)).isEmpty();
    assertThat(workarounds.ulimitOptions(() -> "")).isEmpty();
  }

  @Test
  void usesRuncWhereCrunRefusesHybridCgroups() throws IOException {
    write("sys/fs/cgroup/unified/cgroup.controllers", "hugetlb\n");

    assertThat(workarounds.globalOptions(usualDefaults))
        .containsExactly("--runtime=" + root + "/bin/runc");
  }

  @Test
  void avoidsSystemdWhereThereIsNone() throws IOException {
    Files.delete(root.resolve("run/systemd/system"));

    assertThat(workarounds.globalOptions(usualDefaults))
        .containsExactly("--cgroup-manager=cgroupfs", "--events-backend=file");
  }

  @Test
  void staysWithinHardLimitsThatItMayNotRaise() throws IOException {
    write("proc/self/status", "CapEff:\t000001fffeffffff\n");

    assertThat(workarounds.ulimitOptions(() -> ""))
        .containsExactly("--ulimit=nofile=20000:20000", "--ulimit=nproc=32768:32768");
  }

  @Test
  void capsTheConfiguredLimitsAtTheHardLimits() throws IOException {
    write("proc/self/uid_map", "0 1000 1\n");
    String help = "  --ulimit strings  options (default [nofile=512:99999,memlock=-1:-1,stack=-1])";

    assertThat(workarounds.ulimitOptions(() -> help))
        .containsExactly(
            "--ulimit=memlock=65536:65536",
            "--ulimit=nofile=512:20000",
            "--ulimit=nproc=32768:32768",
            "--ulimit=stack=-1:-1");
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }
}
