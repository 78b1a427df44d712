package dev.ingot.check.general;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.rig.BareRun;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.StandInMachine;
import dev.ingot.system.Resources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real HTTP server, started by its image's entrypoint. */
class ServiceIT {
  private static final String CHECKS =
      """
      entrypoint: [perl, /server.pl]
      cmd: [fine]
      x-service: &service
        type: service
        timeout: 2m
        env: {GREETING: it's}
        ready: {path: /health}
        requests:
          generate:
            path: /generate
            body: '{"inputs": "$x `é` \\"q\\""}'
            concurrency: 4
            text: choices
            json: {echo.inputs: '$x `é` "q"', choices.0.text: it's ’hf_secret}
      """;

  @TempDir Path directory;

  @Test
  void passesAServerThatAnswersRightlyAndFailsOneThatIsWrongDiesOrNeverGetsReady() {
    EngineRig engine = EngineRig.podman();
    Ingot ingot = Ingot.in(directory).on(engine).with("TOKEN", "hf_secret");
    String image =
        build(
            ingot,
            """
            checks:
              fine: *service
              by-command: {<<: *service, run: 'exec perl /server.pl fine'}
              wrong: {<<: *service, env: {GREETING: other}}
              garbles: {<<: *service, args: garbles}
              dies: {<<: *service, args: dies, timeout: 1h}
              silent: {<<: *service, args: silent, timeout: 2}
              loading: {<<: *service, args: loading, timeout: 3}
              hide-curl: {type: command, stage: hardware, run: mv /usr/bin/curl /tmp}
              by-python: *service
            """);

    String report = ingot.run("verify", image, "--on", "host", "--env", "TOKEN").expect(1).stdout();

    assertThat(report)
        .containsPattern("PASS +fine +5 right answers")
        .containsPattern("PASS +by-command +5 right answers")
        .containsPattern("FAIL +wrong +generate: choices.0.text is \"other ’\\*\\*\\*\"")
        .containsPattern("FAIL +garbles +generate, with 4 at once: choices.0.text is \"noise\"")
        .containsPattern("FAIL +dies +the server ended with status \\d+: cannot load the model")
        .containsPattern("FAIL +silent +the server was not ready within 2 s \\(last status: none")
        .containsPattern("FAIL +loading +the server was not ready within 3 s")
        .containsPattern("PASS +by-python +5 right answers")
        .doesNotContain("hf_secret");
    assertThat(engine.containers()).isEmpty();
  }

  @Test
  void aServerGetsExactlyItsCardsAndAMachineWithTooFewIsToBlame() {
    Ingot ingot = Ingot.in(directory).on(EngineRig.podman());
    StandInMachine machine = new StandInMachine(directory);
    for (int card = 0; card < 2; card++) {
      machine
          .pci("0000:0%d:00.0".formatted(card), "8086", "56c0", "038000", "i915")
          .renderNode(128 + card, "8086", 0);
    }
    String image =
        build(
            ingot,
            """
            accelerator: {vendor: intel-gpu}
            checks:
              one: {<<: *service, requests: {cards: {path: /, json: {cards: 1}}}}
              two: {<<: *service, count: 2, requests: {cards: {path: /, json: {cards: 2}}}}
              four: {<<: *service, count: 4, requests: {any: {path: /}}}
            """);

    assertThat(
            ingot.through(machine.prefix()).run("verify", image, "--on", "host").expect(3).stdout())
        .containsPattern("PASS +one +1 right answer on 1 Intel GPU")
        .containsPattern("PASS +two +1 right answer on 2 Intel GPUs")
        .containsPattern("FAIL +four +cannot allocate 4 Intel GPUs");
    assertThat(ingot.run("matrix", "p.yaml").reference())
        .contains(
            "{\"profile\":\"p.yaml\",\"checks\":[\"two\"],\"vendor\":\"intel-gpu\",\"count\":2}");
  }

  @Test
  void anotherServerOnThePortCannotAnswerInItsPlace() throws IOException {
    try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CheckResult result =
          new BareRun(directory)
              .check(
                  "{type: service, run: sleep 60, port: %d, requests: {a: {path: /}}}"
                      .formatted(other.getLocalPort()));

      assertThat(result.status()).isEqualTo(Status.ERROR);
      assertThat(result.summary()).contains("something else listens");
    }
  }

  private String build(Ingot ingot, String checks) {
    Fixtures.write(directory.resolve("server.pl"), Resources.text(ServiceIT.class, "server.pl"));
    Fixtures.write(
        directory.resolve("p.yaml"),
        "version: 1\nname: server\nbase: {from: '%s'}\nfiles: {/server.pl: {from: server.pl}}\n%s%s"
            .formatted(Bases.debianWith("ca-certificates", "curl", "python3"), CHECKS, checks));
    return ingot.run("build", "p.yaml").reference();
  }
}
