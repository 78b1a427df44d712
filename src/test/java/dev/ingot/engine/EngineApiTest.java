package dev.ingot.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Platform;
import dev.ingot.rig.Shell;
import dev.ingot.system.DiskCache;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Responses that real engines send, but that are hard to provoke from one. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EngineApiTest {
  private static final String ID = "sha256:" + "a".repeat(64);

  @AutoClose private final Invocation invocation = Shell.invocation(Map.of());
  @AutoClose private ServerSocketChannel server;
  @AutoClose private volatile SocketChannel connection;
  private volatile String requestLine;
  private EngineApi api;
  private ImageApi images;

  @BeforeEach
  void listen() throws IOException {
    Path socket = EngineSocket.newPath(invocation);
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(socket));
    api = EngineApi.at(invocation, socket);
    images =
        new ImageApi(
            api,
            new Engine.Facts(
                EngineKind.DOCKER,
                "1",
                false,
                Platform.current(),
                true,
                new Engine.Storage("", "", false)),
            new ConfigDigests(new DiskCache(invocation)));
  }

  @Test
  void readsTheVariantAndIgnoresFieldsThatDockerJavaRejects() {
    respond(
        200,
        """
        {"Id": "%s", "Os": "linux", "Architecture": "arm", "Variant": "v7", "Size": "big",
         "Config": {"ExposedPorts": {"8000-8010/tcp": {}}, "Cmd": ["a", "b"], "Labels": null}}
        """
            .formatted(ID));

    EngineImage image = images.inspect("x").orElseThrow();

    assertThat(requestLine).as("no API version").startsWith("GET /images/x/json ");
    assertThat(image.platform()).isEqualTo(new Platform("linux", "arm", "v7"));
    assertThat(image.cmd()).containsExactly("a", "b");
    assertThat(image.labels()).isEmpty();
    assertThat(image.created()).isEqualTo(Instant.EPOCH);
  }

  @Test
  void readsTheInfoOfARootlessDaemonWithTheContainerdStore() {
    respond(
        200,
        """
        {"SecurityOptions": ["name=rootless"], "Swarm": {"LocalNodeState": "new"}, "Labels": [],
         "DriverStatus": [["driver-type", "io.containerd.snapshotter.v1"]]}
        """);

    var info = api.info();

    assertThat(info.getSecurityOptions()).containsExactly("name=rootless");
    assertThat(info.getDriverStatuses().get(0)).contains("io.containerd.snapshotter.v1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"error\": \"full\"}", "{\"errorDetail\": {\"message\": \"full\"}}"})
  void failsALoadWhoseErrorFollowsASuccess(String error) {
    respond(200, "{\"stream\": \"Loaded image: x\"}\n" + error);

    assertThatThrownBy(() -> images.load(InputStream.nullInputStream()))
        .isInstanceOf(Failure.class)
        .hasMessage("cannot load an image into Docker: full");
  }

  @Test
  void failsALoadWhoseResponseIsTruncated() {
    respond(200, "{\"stream\": \"Loaded image: x\"}\n{\"err");

    assertThatThrownBy(() -> images.load(InputStream.nullInputStream()))
        .isInstanceOf(Failure.class);
  }

  @Test
  void quotesOnlyTheMessageOfAnError() {
    respond(409, "{\"message\": \"in use\"}");

    assertThatThrownBy(() -> images.remove("x", false)).hasMessage("cannot remove x: in use");
    assertThat(requestLine).startsWith("DELETE /images/x?noprune=true ");
  }

  @Test
  void doesNotWaitForTheRestOfAnAbandonedArchive() {
    send("HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\nx");

    assertThat(images.<Integer>save(ID, InputStream::read)).isEqualTo('x');
  }

  private void respond(int status, String body) {
    send("HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s".formatted(status, body.length(), body));
  }

  /** Answers the next request, and leaves the connection open. */
  private void send(String response) {
    Threads.inBackground(
        new FutureTask<>(
            () -> {
              connection = server.accept();
              requestLine = new BufferedReader(Channels.newReader(connection, UTF_8)).readLine();
              return connection.write(UTF_8.encode(response));
            }));
  }
}
