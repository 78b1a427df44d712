package dev.ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.cli.console.Terminal;
import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Reference;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.Stores;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInBootc;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Sh;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bootable image on a machine that says it runs it, which needs no engine. */
class VerifyCommandTest {
  private static final String SUITE =
      """
      {"version": 1, "kind": "bootc", "checks": {"it": {"type": "command", "run": "selftest"}}}
      """;

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  @TempDir private Path directory;
  private String image;

  @BeforeEach
  void storeAnImageThatPassedOnceAndFailsNow() {
    image = "oci:" + directory.resolve("image");
    try (Invocation invocation = Shell.invocation(Map.of())) {
      Store store =
          new Stores(invocation, new ConnectionOptions(List.of(), Set.of()))
              .open(Reference.parse(image));
      ObjectNode config =
          Json.MAPPER.createObjectNode().put("os", "linux").put("architecture", "amd64");
      config.putObject("rootfs").putArray("diff_ids");
      config.putObject("config").putObject("Labels").put(ChecksLabel.NAME, SUITE);
      Descriptor stored = store.putBlob(MediaTypes.CONFIG, config.toString().getBytes(UTF_8));
      Manifest manifest = Manifest.image(stored, List.of(), Map.of());
      store.tag(manifest, "latest");
      tool("bootc", "echo " + Sh.quote(StandInBootc.booted(manifest.digest().toString())));
    }
    tool("selftest", "exit 0");
    assertThat(ingot("home", "verify", image, "--on=host", "--attach")).as("%s", printed).isZero();
    tool("selftest", "exit 1");
  }

  @Test
  void aFailureIsShownAndAttachedThoughItCannotBeSavedLocally() {
    Fixtures.write(directory.resolve("file"), "");

    assertThat(ingot("file/home", "verify", image, "--on=host", "--attach")).isEqualTo(1);

    assertThat(printed.toString(UTF_8)).contains("FAIL", "cannot write");
    assertGateIsClosed();
  }

  @Test
  void aReportThatCannotBeWrittenHidesNeitherTheImagesFaultNorAnotherReport() {
    String nowhere = "--report=" + Fixtures.write(directory.resolve("file"), "").resolve("r.json");
    Path other = directory.resolve("r.xml");

    assertThat(ingot("home", "verify", image, "--on=host", nowhere, "--report=" + other))
        .isEqualTo(1);
    assertThat(other).exists();

    tool("selftest", "exit 0");
    assertThat(ingot("home", "verify", image, "--on=host", nowhere)).isEqualTo(3);
  }

  @Test
  void aTargetThatCannotBePreparedLosesNoFailureOfAnother() {
    tool("sinfo", "echo the controller is down >&2; exit 1");
    tool("srun", "exit 1");

    assertThat(ingot("home", "verify", image, "--on=host", "--on=slurm://")).isEqualTo(1);

    assertThat(printed.toString(UTF_8)).containsPattern("ERROR +it .*the controller is down");
    assertGateIsClosed();
  }

  @Test
  void aProfileGivenAsTheImageIsNotLookedUpInARegistry() {
    Path profile = Fixtures.write(directory.resolve("server.yaml"), "");

    assertThat(ingot("home", "verify", profile.toString())).isEqualTo(2);

    assertThat(printed.toString(UTF_8))
        .contains("is a file, not an image", "ingot build " + profile);
  }

  @Test
  void aFailureThatIsStoredNowhereExits3() {
    Fixtures.write(directory.resolve("file"), "");

    assertThat(ingot("file/home", "verify", image, "--on=host")).isEqualTo(3);

    assertThat(printed.toString(UTF_8)).contains("FAIL", "the result was not saved");
    assertThat(ingot("home", "verify", image, "--on=host")).isEqualTo(1);
  }

  @Test
  void aBootedMachineDoesNotProveTheImageStage() {
    assertThat(ingot("home", "publish", image, "oci:" + directory.resolve("release"))).isEqualTo(1);

    assertThat(printed.toString(UTF_8)).contains("the image stage is unproven");
  }

  @Test
  void aCheckThatOnlyNamesMustRun() {
    Path profile =
        Fixtures.write(
            directory.resolve("p.yaml"),
            """
            version: 1
            name: p
            checks:
              content: {type: command, run: "true"}
              card: {type: command, run: "true", stage: hardware}
            """);
    assertThat(ingot("home", "verify", "--profile=" + profile, "--only=card")).isZero();

    assertThat(ingot("home", "verify", "--profile=" + profile, "--only=card,content")).isEqualTo(3);
    assertThat(printed.toString(UTF_8)).contains("content did not run: needs an image");
  }

  @Test
  void aRunThatCannotStartLeavesNoOldReportOrSbom() {
    Path report = Fixtures.write(directory.resolve("junit.xml"), "green");
    Path sbom = Fixtures.write(directory.resolve("sbom.json"), "{}");

    assertThat(ingot("home", "verify", image + ":gone", "--report=" + report, "--sbom=" + sbom))
        .isEqualTo(3);

    assertThat(report).doesNotExist();
    assertThat(sbom).doesNotExist();
  }

  private void assertGateIsClosed() {
    assertThat(ingot("home", "publish", image, "oci:" + directory.resolve("release"))).isEqualTo(1);
    assertThat(printed.toString(UTF_8)).contains("it failed on host");
  }

  private void tool(String name, String script) {
    Fixtures.script(directory.resolve("bin").resolve(name), script);
  }

  private int ingot(String home, String... arguments) {
    Environment environment =
        new Environment(
            Map.of(
                "PATH",
                directory.resolve("bin") + ":/usr/bin:/bin",
                "INGOT_HOME",
                directory.resolve(home).toString(),
                "INGOT_ENGINE",
                "none"));
    PrintStream screen = new PrintStream(printed, true, UTF_8);
    Terminal terminal = new Terminal(screen, screen, environment);
    try (Invocation invocation = Invocation.start(environment, terminal.progress())) {
      return Main.run(invocation, terminal, arguments);
    }
  }
}
