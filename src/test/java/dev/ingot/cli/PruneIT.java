package dev.ingot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PruneIT {

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"podman", "docker"})
  void removesOnlyWhatIsIngotsOwnAndUnused(EngineRig kind) throws IOException {
    EngineRig engine = kind.another();
    Ingot ingot =
        Ingot.in(directory).on(engine).with("APPTAINER_CACHEDIR", directory + "/apptainer");
    String base = Bases.busybox(directory);
    String image = "";
    for (String step : List.of("touch /old", "touch /new")) {
      Fixtures.write(
          directory.resolve("p.yaml"),
          "{version: 1, name: p, base: {from: '%s'}, run: %s}".formatted(base, step));
      image = ingot.run("build", "p.yaml").reference();
    }
    ingot.run("verify", image, "--only", "start").expect(0);
    Path converted = directory.resolve("apptainer/ingot/" + "0".repeat(64) + ".sif");
    Path beside = converted.resolveSibling("ingot.yaml");
    Path refreshed = ingot.home().resolve("cache/known/refreshed-0");
    Path stale = ingot.home().resolve("cache/known/stale");
    Path notOurs = ingot.home().resolve("cache/notes.txt");
    for (Path file : List.of(converted, beside, refreshed, stale, notOurs)) {
      Fixtures.write(file, "x");
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(15))));
    }
    String results = Shell.output("find", ingot.home() + "/state");
    List<String> images = engine.cli("images", "--quiet").lines().toList();

    assertThat(ingot.run("prune", "--older-than", "0", "--dry-run").expect(0).stdout())
        .contains("Would remove localhost/ingot/foundation:", "Would remove sha256:");
    assertThat(stale).exists();
    assertThat(ingot.run("prune").expect(0).stdout()).hasLineCount(2);
    assertThat(List.of(converted, stale)).noneMatch(Files::exists);
    assertThat(engine.cli("images", "--quiet").lines()).containsExactlyInAnyOrderElementsOf(images);

    ingot.run("prune", "--older-than", "0").expect(0);
    assertThat(engine.cli("images", "--format={{.Repository}}").lines())
        .containsExactly("localhost/ingot/p");
    assertThat(engine.run(image, "ls /new")).contains("/new");
    assertThat(Shell.output("find", ingot.home() + "/state")).isEqualTo(results);
    assertThat(List.of(notOurs, beside, refreshed)).allMatch(Files::exists);
  }

  @Test
  void aBadAgeIsRefused() {
    assertThat(Ingot.in(directory).run("prune", "--older-than", "14").expect(2).stderr())
        .contains("such as 14d");
  }
}
