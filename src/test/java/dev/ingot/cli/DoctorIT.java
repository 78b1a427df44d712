package dev.ingot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Await;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnEveryEngine;
import dev.ingot.rig.Shell;
import dev.ingot.system.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
  @TempDir Path directory;

  @Test
  void buildsAndRunsWithEachEngineAndLeavesNothing() {
    List<EngineRig> rigs = List.of(EngineRig.podman(), EngineRig.docker());
    Ingot ingot = Ingot.in(directory).on(rigs.get(0)).on(rigs.get(1));

    Ingot.Result result = ingot.run("doctor", "--engine=auto").expect(0);

    assertThat(result.stdout())
        .containsPattern("yes +Engine +Docker .* builds and runs")
        .containsPattern("yes +Other engine +Podman .* builds and runs");
    assertThat(result.stdout()).containsSubsequence("--on ssh://", "--on slurm://", "--on k8s://");
    assertThat(result.stderr()).isEmpty();
    // Podman keeps its cache mounts there.
    assertThat(ingot.temporaryDirectory().toFile().list())
        .allMatch(name -> name.startsWith("buildah-cache"));
    assertThat(rigs).allSatisfy(rig -> assertThat(rig.cli("images")).doesNotContain("self-test"));
  }

  @OnEveryEngine
  void leavesNoImageInAnyEngine(EngineRig engine) {
    String[] list = {"images", "--all", "--quiet"};
    String before = engine.cli(list);

    assertThat(Ingot.in(directory).on(engine).run("doctor").expect(0).stdout())
        .containsPattern("yes +Engine .* builds and runs");

    assertThat(engine.cli(list).lines()).isSubsetOf(before.lines().toList());
  }

  @Test
  void failsWhereABuildCouldNotFindItsResult() {
    Path podman = Path.of(Shell.output("sh", "-c", "command -v podman").strip());
    Fixtures.script(
        directory.resolve("bin/podman"),
        """
        case " $* " in *" build "*) ;; *) exec %1$s "$@" ;; esac
        %1$s "$@" || exit
        for word; do
          case $word in --iidfile=*) echo sha256:%2$s >"${word#*=}" ;; esac
        done
        """
            .formatted(podman, "0".repeat(64)));
    Ingot ingot =
        Ingot.in(directory)
            .on(EngineRig.podman())
            .with("PATH", directory + "/bin:" + System.getenv("PATH"));

    assertThat(ingot.run("doctor").expect(3).stdout()).contains("but cannot find it");
  }

  @Test
  void reportsAnEngineThatRespondsButCannotRunAnything() throws IOException {
    Path settings = directory.resolve("containers.conf");
    Files.writeString(
        settings, "[engine]\nruntime = 'bad'\n[engine.runtimes]\nbad = ['/bin/false']\n");
    Ingot ingot =
        Ingot.in(directory).on(EngineRig.podman()).with("CONTAINERS_CONF", settings.toString());

    assertThat(ingot.run("doctor").expect(3).stdout())
        .containsPattern("no +Engine +Podman .* cannot build an image");
  }

  @Test
  void saysHowToMoveADirectoryThatCannotBeWritten() throws IOException {
    Path file = Files.createFile(directory.resolve("file"));

    Ingot.Result result = Ingot.in(directory).with("INGOT_HOME", file.toString()).run("doctor");

    assertThat(result.expect(3).stdout())
        .containsPattern("no +State directory")
        .contains("INGOT_HOME");
  }

  @Test
  void startsThroughALinkAndKeepsAccentsUnderThePosixLocale() throws IOException {
    Path home = Files.createDirectory(directory.resolve("café crème"));
    Path link = Files.createSymbolicLink(home.resolve("ingot"), Ingot.LAUNCHER);
    Command doctor =
        Command.of(link.toString(), "doctor", "--engine=none")
            .withVariables(Map.of("LC_ALL", "POSIX", "INGOT_HOME", home.toString()));

    assertThat(Shell.run(doctor).orFail("run doctor")).contains(home + "/state");
    assertThat(home.resolve("state")).isDirectory();
    Files.delete(link); // JUnit would warn of it.
  }

  @Test
  void stopsItsPodmanServiceEvenWhenKilled() {
    try (Ingot.Running running = Ingot.in(directory).on(EngineRig.podman()).start("doctor")) {
      Await.until("the service", () -> !services(running.process()).isEmpty());
      List<ProcessHandle> services = services(running.process());

      running.signal("KILL");

      Await.until(
          "the service to end",
          () -> services.stream().allMatch(service -> service.info().command().isEmpty()));
    }
  }

  private static List<ProcessHandle> services(Process ingot) {
    return ingot
        .descendants()
        .filter(process -> process.info().commandLine().orElse("").contains("system service"))
        .toList();
  }
}
