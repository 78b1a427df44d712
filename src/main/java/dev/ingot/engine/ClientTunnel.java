package dev.ingot.engine;

import com.google.common.io.ByteStreams;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import dev.ingot.system.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;

/**
 * A local socket that forwards to a remote engine through its client's {@code system dial-stdio},
 * so that TLS settings, SSH and contexts work exactly as they do for that client.
 */
final class ClientTunnel {
  private final Path socket;
  private final Command dial;
  private final Processes processes;
  private volatile String lastError = "";

  /** Starts listening. The tunnel closes when the run ends. */
  ClientTunnel(Invocation invocation, Command client) {
    this.socket = EngineSocket.newPath(invocation);
    this.dial = client.with("system", "dial-stdio");
    // A separate Cleanup lets the tunnel start clients while the run's own clean-up tasks use it.
    Cleanup cleanup = new Cleanup(invocation.progress()::warn);
    invocation.cleanup().defer(cleanup::close);
    this.processes = new Processes(invocation.environment(), cleanup);
    ServerSocketChannel server = cleanup.acquire(this::listen, IOUtils::closeQuietly).value();
    Threads.inBackground(() -> accept(server));
  }

  Path socket() {
    return socket;
  }

  /** The client's error output from the last connection that ended. Empty if there was none. */
  String lastError() {
    return lastError;
  }

  private ServerSocketChannel listen() {
    try {
      return ServerSocketChannel.open(StandardProtocolFamily.UNIX)
          .bind(UnixDomainSocketAddress.of(socket));
    } catch (IOException e) {
      throw Failure.io("listen on " + socket, e);
    }
  }

  private void accept(ServerSocketChannel server) {
    try {
      while (true) {
        SocketChannel connection = server.accept();
        Threads.inBackground(() -> forward(connection));
      }
    } catch (IOException e) {
      // The run has ended and closed the server.
    }
  }

  private void forward(SocketChannel connection) {
    // Closing the request stream must not close the channel, which still carries the response.
    InputStream requests = CloseShieldInputStream.wrap(Channels.newInputStream(connection));
    try (connection;
        ChildProcess child = processes.start(dial.withInput(() -> requests))) {
      // Channels.newOutputStream would wait for the lock that the blocked reader has.
      ByteStreams.copy(Channels.newChannel(child.stdout()), connection);
      child.waitFor();
      lastError = child.stderr().strip();
    } catch (IOException | Failure e) {
      lastError = String.valueOf(e.getMessage());
    }
  }
}
