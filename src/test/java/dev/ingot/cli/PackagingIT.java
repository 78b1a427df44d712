package dev.ingot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code mvn package} wrote, unpacked away from the checkout. */
@Tag("slow")
class PackagingIT {
  @TempDir Path directory;

  @Test
  void theArchiveRunsTheMainJobInAnEmptyDirectory() throws IOException {
    Path prefix = Files.createDirectory(directory.resolve("my tools é"));
    Shell.output(
        "tar", "-xzf", packed("*.tar.gz"), "-C", prefix.toString(), "--strip-components=1");

    runsTheMainJob(
        Files.createSymbolicLink(directory.resolve("ingot"), prefix.resolve("bin/ingot")));
    assertThat(prefix.resolve("share/man/man1/ingot.1"))
        .content()
        .contains("ingot verify", "\\-\\-attach");
    String completed =
        Shell.output(
            "bash",
            "-c",
            ". \"$0\"; COMP_WORDS=(ingot verify --att); COMP_CWORD=2 COMP_LINE='ingot verify --att'; _complete_ingot; echo $COMPREPLY",
            prefix.resolve("share/bash-completion/completions/ingot").toString());
    assertThat(completed).isEqualTo("--attach\n");
  }

  @Test
  void theDebianPackageRunsTheMainJobInAnEmptyDirectory() throws IOException {
    Tools.require("dpkg-deb");
    Shell.output("dpkg-deb", "--extract", packed("*.deb"), directory.resolve("root").toString());

    runsTheMainJob(directory.resolve("root/usr/bin/ingot"));
    assertThat(Shell.output("dpkg-deb", "--field", packed("*.deb"), "Depends")).contains("jre");
  }

  private void runsTheMainJob(Path launcher) throws IOException {
    Path work = Files.createDirectory(directory.resolve("work"));
    Ingot ingot = Ingot.in(work).installedAt(launcher).on(EngineRig.podman());
    Fixtures.write(
        work.resolve("p.yaml"),
        """
        version: 1
        name: released
        base: {from: "%s"}
        run: echo built >/built
        checks: {built: {type: file, path: /built, contains: built}}
        """
            .formatted(EngineRig.podman().debian()));

    String image = ingot.run("build", "p.yaml").reference();
    assertThat(ingot.run("verify", image).expect(0).stdout()).containsPattern("PASS +built");
    assertThat(ingot.run("publish", image, "oci:out").reference()).contains("@sha256:");
    assertThat(ingot.run("list").expect(0).stdout()).contains("intel-gpu-debian");
    Processes.Result head = Shell.run(Command.of("git", "rev-parse", "--short=12", "HEAD"));
    assertThat(ingot.run("--version").expect(0).stdout())
        .contains(head.succeeded() ? head.stdout().strip() : "commit unknown");
  }

  private static String packed(String pattern) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("target"), pattern)) {
      return files.iterator().next().toAbsolutePath().toString();
    }
  }
}
