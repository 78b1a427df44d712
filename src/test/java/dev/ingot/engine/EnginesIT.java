package dev.ingot.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.rig.Await;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test connects to a rig or to no engine, never to the machine's own. */
class EnginesIT {
  @TempDir Path directory;
  @AutoClose private final Invocation servers = Shell.invocation(Map.of());
  private final Map<String, String> variables = new HashMap<>();
  private Invocation invocation;

  private Engines engines(EngineChoice choice) {
    invocation = Shell.invocation(variables);
    return new Engines(invocation, choice);
  }

  @AfterEach
  void endTheRun() {
    invocation.close();
  }

  @Test
  void startsAPrivatePodmanServiceAndCleansUpAfterIt() {
    variables.putAll(EngineRig.podman().environment());
    variables.put("TMPDIR", directory.toString());
    Engines engines = engines(EngineChoice.AUTO);
    assertThat(servicesUnder(directory)).as("before it is needed").isEmpty();

    assertUsable(engines, EngineRig.podman());
    assertThat(servicesUnder(directory)).isNotEmpty();
    invocation.close();

    Await.until("the service to end", () -> servicesUnder(directory).isEmpty());
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void copesWithATemporaryDirectoryTooLongForASocket() throws IOException {
    variables.putAll(EngineRig.podman().environment());
    variables.put("TMPDIR", Files.createDirectory(directory.resolve("x y".repeat(20))).toString());

    assertUsable(engines(EngineChoice.PODMAN), EngineRig.podman());
  }

  @Test
  void obeysTheUsersOwnContainersConf() throws IOException {
    String settings = "[containers]\nenv = ['MINE=1']\ndefault_ulimits = ['nofile=777:777']\n";
    variables.putAll(EngineRig.podman().environment());
    variables.put(
        "CONTAINERS_CONF", Files.writeString(directory.resolve("c"), settings).toString());
    Engine engine = engines(EngineChoice.PODMAN).require("this test");

    assertThat(run(engine, EngineRig.podman().debian(), "echo $MINE $(ulimit -n)"))
        .isEqualTo("1 777\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CONTAINER_HOST", "DOCKER_HOST"})
  void detectsPodmanBehindEitherVariable(String variable) {
    Path socket = directory.resolve("podman.sock");
    servers
        .processes()
        .start(EngineRig.podman().command("system", "service", "--time=0", "unix://" + socket));
    Await.until("the service", () -> Files.exists(socket));
    variables.put(variable, "unix://" + socket);

    assertUsable(engines(EngineChoice.AUTO), EngineRig.podman());
  }

  @Test
  void detectsADockerProgramThatIsReallyPodman() throws IOException {
    Path shim = Files.writeString(directory.resolve("docker"), "#!/bin/sh\nexec podman \"$@\"\n");
    assertThat(shim.toFile().setExecutable(true)).isTrue();
    variables.putAll(EngineRig.podman().environment());
    variables.put("PATH", directory + ":" + System.getenv("PATH"));

    assertUsable(engines(EngineChoice.DOCKER), EngineRig.podman());
  }

  @Test
  void followsDockersCurrentContext() {
    variables.put("DOCKER_CONFIG", directory.toString());
    String host = EngineRig.docker().environment().get("DOCKER_HOST");
    docker("context", "create", "rig", "--docker=host=" + host);
    docker("context", "use", "rig");

    assertUsable(engines(EngineChoice.DOCKER), EngineRig.docker());
  }

  @Test
  void reachesDockerOverTlsAndOnlyWithACertificateThatItTrusts() throws IOException {
    Path certificates = selfSigned("good");
    String pem = certificates + "/cert.pem";
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String socket = EngineRig.docker().environment().get("DOCKER_HOST").replace("unix://", "");
    String listen = "OPENSSL-LISTEN:%d,bind=127.0.0.1,fork,cert=%s,cafile=%s,key=%s/key.pem";
    var server =
        servers
            .processes()
            .start(
                Command.of("socat", "-d", "-d", "-t60")
                    .with(listen.formatted(port, pem, pem, certificates), "UNIX:" + socket));
    Await.until("socat", () -> server.stderr().contains("listening"));
    variables.put("DOCKER_HOST", "tcp://127.0.0.1:" + port);
    variables.put("DOCKER_TLS_VERIFY", "1");
    variables.put("DOCKER_CERT_PATH", certificates.toString());

    assertUsable(engines(EngineChoice.AUTO), EngineRig.docker());

    invocation.close();
    variables.put("DOCKER_CERT_PATH", selfSigned("other").toString());
    assertThatThrownBy(engines(EngineChoice.AUTO)::find).hasMessageContaining("certificate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CONTAINER_HOST", "DOCKER_HOST"})
  void doesNotFallBackWhenTheNamedEngineIsDown(String variable) {
    variables.putAll(EngineRig.podman().environment());
    variables.put(variable, "unix://" + directory.resolve("dead.sock"));

    assertThatThrownBy(engines(EngineChoice.AUTO)::find)
        .hasMessageContainingAll("the engine that " + variable + " names", "dead.sock")
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.kind()).isEqualTo(FailureKind.ENVIRONMENT));
  }

  @Test
  void saysWhatItTriedAndHowToGetAnEngine() {
    variables.put("PATH", directory.toString());
    Engines engines = engines(EngineChoice.AUTO);

    assertThat(engines.find()).isEmpty();
    assertThatThrownBy(() -> engines.require("installing packages"))
        .hasMessageStartingWith("installing packages needs Podman or Docker")
        .hasMessageContainingAll("podman is not on PATH", "docker is not on PATH", "apt-get");
  }

  @Test
  void findsNoneWhenToldToUseNone() {
    variables.putAll(EngineRig.docker().environment());

    assertThatThrownBy(() -> engines(EngineChoice.NONE).require("this"))
        .hasMessageContaining("--engine none");
  }

  /** Both the API and the client must see the rig's store. */
  private void assertUsable(Engines engines, EngineRig rig) {
    Engine engine = engines.require("this test");
    assertThat(engine.kind()).isEqualTo(rig.kind());
    assertThat(engine.version()).matches("\\d+\\.\\d+.*");
    String id = engine.inspect(rig.debian()).orElseThrow().id();
    assertThat(run(engine, id, "cat /etc/debian_version")).startsWith("12.");
  }

  private String run(Engine engine, String image, String script) {
    try (Container container = engine.prepare(ContainerRun.of(image, "sh", "-c", script))) {
      return invocation.processes().run(container.command()).orFail("run a container");
    }
  }

  private void docker(String... arguments) {
    Shell.run(Command.of("docker").with(arguments).withVariables(variables)).orFail("run docker");
  }

  private Path selfSigned(String name) throws IOException {
    Tools.require("openssl", "socat");
    Path to = Files.createDirectory(directory.resolve(name));
    Shell.run(
            Command.of("openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-days", "1")
                .with("-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1")
                .with("-keyout", to + "/key.pem", "-out", to + "/cert.pem"))
        .orFail("make a certificate");
    Files.copy(to.resolve("cert.pem"), to.resolve("ca.pem"));
    return to;
  }

  private static List<ProcessHandle> servicesUnder(Path directory) {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains("unix://" + directory))
        .toList();
  }
}
