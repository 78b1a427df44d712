package dev.ingot.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Platform;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.RecordingProgress;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import dev.ingot.system.Sh;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

class EngineIT {
  @TempDir Path directory;
  private Invocation invocation;

  private Engine connect(EngineRig rig) {
    invocation = rig.invocation();
    return new Engines(invocation, rig.choice()).require("this test");
  }

  @AfterEach
  void cleansUpWithoutWarnings() {
    invocation.close();
    assertThat(((RecordingProgress) invocation.progress()).warnings).isEmpty();
  }

  @OnBothEngines
  void buildsWithASecretAndACacheMountAndSeesTheResult(EngineRig rig) throws IOException {
    Engine engine = connect(rig);
    Path secret = Files.writeString(directory.resolve("token"), "hunter2");
    Path file =
        Files.writeString(
            directory.resolve("Containerfile"),
            """
            FROM %s
            RUN --mount=type=secret,id=token --mount=type=cache,target=/c wc -c </run/secrets/token >/n
            LABEL greeting="grüß dich"
            ENV A=b
            USER 1234
            """
                .formatted(rig.debian()));
    Command build =
        engine
            .buildCommand()
            .with("-f", file.toString(), "--tag=localhost/built:1")
            .with("--secret=id=token,src=" + secret, directory.toString());

    invocation.processes().run(build).orFail("build");

    EngineImage image = engine.inspect("localhost/built:1").orElseThrow();
    assertThat(rig.run(image.id(), "cat /n")).isEqualTo("7\n");
    assertThat(image.labels()).containsEntry("greeting", "grüß dich");

    assertThat(image.user()).isEqualTo("1234");
    assertThat(image.platform()).isEqualTo(Platform.current()).isEqualTo(engine.platform());
    assertThat(image.created()).isAfter("2025-01-01T00:00:00Z");
    assertThat(engine.kind()).isEqualTo(rig.kind());
  }

  @OnBothEngines
  void addsAndRemovesANameWithoutLosingTheImage(EngineRig rig) {
    Engine engine = connect(rig);
    String id = engine.inspect(rig.debian()).orElseThrow().id();
    String name = "registry.example:5000/team/other";

    engine.tag(id, name);
    assertThat(engine.inspect(name + ":latest").orElseThrow().id()).isEqualTo(id);
    engine.removeTag(name);
    engine.removeTag(name);

    assertThat(engine.inspect(name)).isEmpty();
    assertThat(engine.inspect(id)).isPresent();
    assertThatThrownBy(() -> engine.tag(name, "localhost/x:1"))
        .hasMessageContaining("no such image");
    assertThatThrownBy(() -> engine.inspect("a/../../info")).hasMessageContaining("not the name");
  }

  @OnBothEngines
  void feedsAScriptToAContainerWhoseSecretsStayOutOfTheArguments(EngineRig rig) {
    Engine engine = connect(rig);
    String value = "it's \"$ecret\"\né";
    ContainerRun run = ContainerRun.of(rig.debian(), "sh", "-s");
    byte[] script =
        ("printf '%s|' " + Sh.quote(value) + "; ls /sys/class/net; exit 7").getBytes(UTF_8);

    try (Container container = engine.prepare(run)) {
      Command command = container.command().withInput(() -> new ByteArrayInputStream(script));
      Processes.Result result = invocation.processes().run(command);

      assertThat(result.stdout()).as(result.stderr()).startsWith(value + "|").doesNotContain("eth");
      assertThat(result.exitCode()).isEqualTo(7);
      assertThat(command.toString()).doesNotContain("ecret");
    }
    assertThat(rig.containers()).isEmpty();
  }

  @OnBothEngines
  void removesARunningContainerWhenTheRunEnds(EngineRig rig) throws IOException {
    Container container =
        connect(rig).prepare(ContainerRun.of(rig.debian(), "sh", "-c", "echo; sleep 600"));
    ChildProcess client = invocation.processes().start(container.command());
    assertThat(client.stdout().read()).as(client.stderr()).isEqualTo('\n');
    assertThat(rig.containers()).hasSize(1);

    invocation.close();

    assertThat(rig.containers()).isEmpty();
  }

  @OnBothEngines
  void listsADirectoryOfAnImageAndRemovesTheContainer(EngineRig rig) {
    Engine engine = connect(rig);
    EngineImage image = engine.inspect(rig.debian()).orElseThrow();

    FileIndex files = engine.listFiles(image, "/etc");

    assertThat(files.at("/etc/passwd")).isPresent();
    assertThat(files.at("/etc/apt/apt.conf.d")).isPresent();
    assertThatThrownBy(() -> engine.listFiles(image, "/none"))
        .hasMessageStartingWith("cannot read /none of");
    assertThat(rig.containers()).isEmpty();
  }

  @OnBothEngines
  void refusesToLoadAnInvalidArchive(EngineRig rig) {
    Engine engine = connect(rig);

    assertThatThrownBy(() -> engine.load(new ByteArrayInputStream("no tar".getBytes(UTF_8))))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("cannot load an image into " + engine.kind());
  }
}
