package dev.ingot.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Shell;
import dev.ingot.rig.TestCa;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first half of the preflight, on a trust store of the test's own. */
class PreflightTrustTest {
  @TempDir Path directory;

  /** Docker mounts an empty directory in place of a file that the runner lacks. */
  @ParameterizedTest
  @CsvSource({
    "root.pem, 0, trusted 1 more",
    "key.pem, 3, key.pem holds no certificate",
    "empty, 3, empty holds no certificate",
    "--help, 3, Usage:"
  })
  void whatIsNamedMustHoldACertificate(String name, int exitCode, String message) throws Exception {
    TestCa ca = new TestCa(directory.resolve("ca"));
    Files.copy(ca.rootFile(), directory.resolve("root.pem"));
    Files.copy(ca.rootKeyFile(), directory.resolve("key.pem"));
    Files.createDirectory(directory.resolve("empty"));
    String script =
        Sh.assignments(
                Map.of(
                    "stores",
                    directory + "/bundle:" + directory,
                    "variables",
                    "SSL_CERT_FILE",
                    "RUNNER_TEMP",
                    directory.toString(),
                    "GITHUB_ENV",
                    ""))
            + Resources.text(Preflight.class, "preflight-trust.sh");

    Processes.Result result =
        Shell.run(
            Command.of(
                "sh",
                "-c",
                script,
                "preflight",
                name.startsWith("-") ? name : directory + "/" + name));

    assertThat(result.exitCode()).as(result.stderr()).isEqualTo(exitCode);
    assertThat(result.stderr()).contains(message);
  }
}
