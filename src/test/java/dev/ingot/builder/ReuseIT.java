package dev.ingot.builder;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.engine.EngineKind;
import dev.ingot.rig.Bases;
import dev.ingot.rig.CountingRelay;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.TestCa;
import dev.ingot.system.Json;
import dev.ingot.trust.CaCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One foundation that an engine built, and runners that have nothing but its registry. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReuseIT {
  /** The foundation's own layer alone is ten times this. */
  private static final long FEW_BYTES = 400_000;

  private static final String FOUNDATION =
      """
      version: 1
      name: reuse
      base: {from: "%s"}
      run:
        - >-
          head -c 4000000 /dev/urandom >/noise && useradd -u 1234 worker
          && install -d -m 0750 -o 1234 -g 1234 /srv/private && ln -s ../srv/private /opt/link
      """;
  private static final String FINISH =
      """
      trust: {certificates: root.crt}
      files:
        /lib/firmware/card.bin: {text: "firmware"}
        /opt/link/new/deep: {text: "é", mode: "4755", owner: "1234:1234"}
        /tmp/note: {text: ""}
        /usr/share/tree: {from: tree}
      env: {A: "$PATH 'x'"}
      libraryPaths: [/opt/lib]
      labels: {note: one}
      user: worker
      workdir: /srv/here
      entrypoint: [/bin/echo]
      checks: {noise: {type: file, path: /noise}}
      """;

  /** Every path with its type, mode, owner and target, and the content of all that is ours. */
  private static final String LIST =
      """
      find / -xdev ! -path /run/.containerenv ! -path /etc/mtab -printf '%p %y %m %U:%G %l\\n' | sort
      find /etc/ssl /usr/local /lib/firmware /srv /usr/share/tree /usr/libexec -type f | sort | xargs sha256sum
      """;

  private Path shared;
  private RegistryRig registry;
  private CountingRelay relay;
  private String repository;
  private String foundation;
  private TestCa ca;

  @BeforeAll
  void buildTheFoundation(@TempDir Path directory) throws IOException {
    shared = directory;
    registry = RegistryRig.plain();
    relay = new CountingRelay(registry.address());
    repository = relay.address() + "/ci/next";
    ca = new TestCa(directory.resolve("ca"));
    foundation = FOUNDATION.formatted(Bases.debian());
    runner("first", foundation)
        .on(EngineRig.podman())
        .run("build", "p.yaml", "--push", repository)
        .expect(0);
  }

  @AfterAll
  void stop() throws IOException {
    relay.close();
    registry.close();
  }

  @Test
  void aChangedFinishAndItsPromotionMoveNoLayerOfTheFoundation() {
    Ingot empty = runner("counted", foundation + FINISH.replace("firmware\"", "counted\""));
    relay.take();

    Ingot.Result built = overlay(empty);
    assertThat(built.stderr())
        .contains("reused from " + repository, "min old")
        .doesNotContain("Reading the base");
    assertThat(relay.take()).isBetween(1L, FEW_BYTES);

    String published =
        empty
            .run("publish", built.reference(), relay.address() + "/release:1", "--unverified")
            .reference();
    assertThat(relay.take()).isBetween(1L, FEW_BYTES);
    assertThat(Shell.output("crane", "validate", "--remote", published)).startsWith("PASS");
    assertThat(relay.take()).isGreaterThan(10 * FEW_BYTES);
  }

  @Test
  void tenBuildsInOtherDirectoriesZonesAndUmasksGiveOneDigest() {
    List<String> zones = List.of("UTC", "Asia/Kolkata", "Pacific/Kiritimati");
    Set<String> references = new HashSet<>();
    for (int i = 0; i < 10; i++) {
      String umask = List.of("022", "077", "002", "027").get(i % 4);
      Ingot runner =
          runner("same " + i, foundation + FINISH)
              .with("TZ", zones.get(i % 3))
              .with("INGOT_JAVA_OPTS", "-XX:ActiveProcessorCount=" + (i + 1))
              .through(
                  List.of(
                      "sh",
                      "-c",
                      "umask $0; chmod -R u=rwX,go=,=rwX tree root.crt; exec \"$@\"",
                      umask));
      references.add(overlay(runner).reference());
    }
    assertThat(references).hasSize(1);
  }

  @OnBothEngines
  void anEngineRunsTheOverlayAndItsOwnBuildHasTheSameFilesAndSettings(EngineRig engine)
      throws IOException {
    Ingot runner = runner("equal-" + engine.kind(), foundation + FINISH);
    String overlaid = overlay(runner).reference();
    String built = runner.on(engine).run("build", "p.yaml", "--cache-from", repository).reference();
    if (engine.kind() == EngineKind.PODMAN) {
      engine.cli("pull", "--tls-verify=false", overlaid);
    } else {
      engine.cli("pull", overlaid);
    }

    assertThat(files(engine, overlaid))
        .contains(
            "/lib l 777 0:0 usr/lib",
            "/tmp d 1777 0:0 ",
            "/srv/private d 750 1234:1234 ",
            "/srv/private/new/deep f 4755 1234:1234 ");
    assertThat(differences(files(engine, overlaid), files(engine, built))).isEmpty();
    assertThat(differences(settings(engine, overlaid), settings(engine, built))).isEmpty();
    assertThat(runner.on(engine).run("verify", overlaid).expect(0).stdout())
        .containsPattern("PASS +trust");
  }

  @Test
  void theBasesLayerIsStoredUnchanged() throws IOException {
    String image = overlay(runner("layers", foundation)).reference();
    String layer =
        Json.MAPPER
            .readTree(Shell.output("crane", "manifest", image))
            .at("/layers/0/digest")
            .asText();

    assertThat(Shell.output("skopeo", "inspect", "--raw", Bases.debian())).contains(layer);
  }

  @Test
  void withNoEngineAndNoCachedFoundationItNamesTheStep() {
    Ingot runner = runner("uncached", foundation.replace("4000000", "4000001"));
    assertThat(overlay(runner).expect(3).stderr())
        .contains("p.yaml:5:", "the step \"run: head -c 4000001", "needs");
  }

  @Test
  void aFoundationIsTakenFromNoRepositoryButThoseOfCacheFrom() {
    runner("untrusted", foundation).run("build", "p.yaml", "--push", repository).expect(3);
  }

  @Test
  void aDamagedCacheEntryIsNoticedAndMadeAgain() {
    Ingot runner = runner("damaged", foundation + FINISH);
    String first = overlay(runner).reference();
    Shell.output(
        "find",
        runner.home().toString(),
        "-name",
        "survey-*",
        "-exec",
        "truncate",
        "-s-1",
        "{}",
        "+");

    Ingot.Result again = overlay(runner);

    assertThat(again.stderr()).contains("is damaged, so it is made again");
    assertThat(again.reference()).isEqualTo(first);
    assertThat(overlay(runner).stderr()).doesNotContain("damaged");
  }

  @Test
  void aRefreshOnOneRunnerReachesAnotherThatHasTheOldFoundation() {
    String cache = "oci:" + shared.resolve("cache");
    String profile =
        "version: 1\nname: fresh\nbase: {from: '%s'}\nrun: od -N16 /dev/urandom >/id"
            .formatted(Bases.debian());
    EngineRig docker = EngineRig.docker();
    Ingot one = runner("refreshing", profile).on(EngineRig.podman());
    Ingot other = runner("following", profile).on(docker);

    one.run("build", "p.yaml", "--push", cache).expect(0);
    String old =
        docker.run(other.run("build", "p.yaml", "--cache-from", cache).reference(), "cat /id");
    assertThat(other.run("build", "p.yaml").expect(0).stderr()).contains("reused from the engine");
    one.run("build", "p.yaml", "--push", cache, "--cache-from", cache, "--refresh").expect(0);
    Ingot.Result followed = other.run("build", "p.yaml", "--cache-from", cache);

    assertThat(followed.stderr()).contains("reused from oci:");
    assertThat(docker.run(followed.reference(), "cat /id")).isNotEqualTo(old);
  }

  private Ingot.Result overlay(Ingot runner) {
    return runner.run("build", "p.yaml", "--cache-from", repository, "--push", repository);
  }

  /** A directory of its own, with no engine and an empty cache. */
  private Ingot runner(String name, String profile) {
    Path directory = shared.resolve(name);
    Fixtures.write(directory.resolve("p.yaml"), profile);
    Fixtures.write(directory.resolve("root.crt"), new CaCertificate(ca.root()).pem());
    Fixtures.write(directory.resolve("tree/sub/text"), "text");
    Fixtures.script(directory.resolve("tree/program"), "true");
    Shell.output("ln", "-s", "sub/text", directory + "/tree/link");
    return Ingot.in(directory);
  }

  private static List<String> files(EngineRig engine, String image) {
    return engine
        .cli(
            "run",
            "--rm",
            "--network=none",
            "--user=0",
            "--workdir=/",
            "--entrypoint=sh",
            image,
            "-ec",
            LIST)
        .lines()
        .toList();
  }

  private static List<String> settings(EngineRig engine, String image) throws IOException {
    JsonNode config = Json.MAPPER.readTree(engine.cli("image", "inspect", image)).at("/0/Config");
    List<String> lines = new ArrayList<>();
    config.path("Env").forEach(variable -> lines.add(variable.asText()));
    config.path("Labels").forEachEntry((name, value) -> lines.add(name + value));
    lines.removeIf(line -> line.startsWith("io.buildah.version"));
    Stream.of("User", "WorkingDir", "Entrypoint", "Cmd")
        .filter(config::hasNonNull)
        .forEach(key -> lines.add(key + config.get(key)));
    return lines;
  }

  private static List<String> differences(List<String> overlaid, List<String> built) {
    return Stream.concat(onlyIn("overlay: ", overlaid, built), onlyIn("engine: ", built, overlaid))
        .toList();
  }

  private static Stream<String> onlyIn(String name, List<String> lines, List<String> others) {
    Set<String> known = Set.copyOf(others);
    return lines.stream().filter(line -> !known.contains(line)).map(name::concat);
  }
}
