package dev.ingot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Fixtures;
import dev.ingot.rig.ManualPage;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInMachine;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what the contributor's page says to a copy of the program, and runs that. */
class ContributingIT {
  @TempDir static Path directory;

  @BeforeAll
  static void followThePage() throws IOException {
    Path classes = directory.resolve("classes");
    Shell.output("cp", "-r", "target/classes", classes.toString());
    List<String> javac =
        new ArrayList<>(List.of("-proc:none", "-d", classes.toString(), "-cp", classPath()));
    for (ManualPage.Block block : ManualPage.named("contributing").blocks()) {
      String path = block.caption().replace("`", "");
      if (path.startsWith("src/main/resources/")) {
        Fixtures.write(classes.resolve(path.replace("src/main/resources/", "")), block.text());
      } else if (path.startsWith("src/main/java/")) {
        String source =
            block.language().equals("diff")
                ? patched(Files.readString(Path.of(path)), block.text())
                : block.text();
        javac.add(Fixtures.write(directory.resolve(path), source).toString());
      }
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, javac.toArray(String[]::new)))
        .isZero();
  }

  @Test
  void aNewTypeOfCheckIsOneFileAndOneLine() {
    Processes.Result result =
        verify(
            List.of(),
            "checks:\n  few: {type: huge-pages, least: 0}\n  many: {type: huge-pages, least: 1000000}");

    assertThat(result.stdout())
        .containsPattern("PASS +few +\\d+ huge pages")
        .containsPattern("FAIL +many +\\d+ of 1000000 huge pages");
    assertThat(result.exitCode()).isEqualTo(3);
  }

  @Test
  void aNewVendorIsNewFilesAndOneLine() {
    String profile = "accelerator: {vendor: acme}\nchecks: {log: {type: kernel-log}}";
    StandInMachine machine = new StandInMachine(directory);
    Fixtures.script(
        directory.resolve("bin/dmesg"), "echo '[1.0] acme 0000:01:00.0: engine timed out'");
    Fixtures.script(directory.resolve("bin/journalctl"), "exit 1");

    assertThat(verify(machine.prefix(), profile).stdout())
        .containsPattern("FAIL +devices +no Acme card on the PCI bus")
        .containsPattern("FAIL +log +an Acme card hung");
    machine.pci("0000:01:00.0", "1234", "0001", "120000", "acme").node("/dev/acme0", 44);
    assertThat(verify(machine.prefix(), profile).stdout())
        .containsPattern("PASS +devices +1 Acme card driven");
  }

  private static String patched(String source, String diff) {
    List<String> lines = diff.lines().map(line -> line.substring(1).strip()).toList();
    assertThat(lines).as("one line, before and after").hasSize(2);
    assertThat(source).containsOnlyOnce(lines.get(0));
    return source.replace(lines.get(0), lines.get(1));
  }

  private static Processes.Result verify(List<String> machine, String keys) {
    Path profile = Fixtures.write(directory.resolve("p.yaml"), "version: 1\nname: p\n" + keys);
    List<String> words = new ArrayList<>(machine);
    words.addAll(List.of("java", "-cp", classPath(), Main.class.getName()));
    words.addAll(List.of("verify", "--profile", profile.toString()));
    return Shell.run(
        Command.of(words.toArray(String[]::new))
            .withVariables(
                Map.of(
                    "INGOT_HOME",
                    directory.resolve("home").toString(),
                    "PATH",
                    directory.resolve("bin") + ":" + System.getenv("PATH"))));
  }

  private static String classPath() {
    return directory.resolve("classes") + ":" + Path.of("target/ingot.jar").toAbsolutePath();
  }
}
