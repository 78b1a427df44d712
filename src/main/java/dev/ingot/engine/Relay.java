package dev.ingot.engine;

import dev.ingot.system.ChildProcess;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import dev.ingot.system.Threads;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/**
 * A local socket that leads to a distant engine through its own client's {@code system dial-stdio}.
 * So TLS settings, SSH and contexts work exactly as they do for that client.
 */
final class Relay {
  private final Path socket;
  private final Command dial;
  private final Processes processes;
  private volatile String complaint = "";

  private Relay(Path socket, Command dial, Processes processes) {
    this.socket = socket;
    this.dial = dial;
    this.processes = processes;
  }

  static Relay start(Invocation invocation, Command client) {
    Path socket = Sockets.privatePath(invocation);
    // With a clean-up of its own, it still dials for the run's other clean-up tasks.
    Cleanup cleanup = new Cleanup(invocation.progress()::warn);
    invocation.cleanup().defer(cleanup::close);
    Processes processes = new Processes(invocation.environment(), cleanup);
    Relay relay = new Relay(socket, client.with("system", "dial-stdio"), processes);
    ServerSocketChannel server = cleanup.hold(relay::listen, Sockets::close).value();
    Threads.inBackground(() -> relay.accept(server));
    return relay;
  }

  Path socket() {
    return socket;
  }

  /** What the client said when a connection last ended. Empty if all went well. */
  String complaint() {
    return complaint;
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
        Threads.inBackground(() -> serve(connection));
      }
    } catch (IOException e) {
      // The run has ended and closed the server.
    }
  }

  private void serve(SocketChannel connection) {
    Command command = dial.withInput(() -> Channels.newInputStream(readingHalf(connection)));
    try (connection;
        ChildProcess child = processes.start(command)) {
      byte[] buffer = new byte[64 << 10];
      for (int count; (count = child.stdout().read(buffer)) >= 0; ) {
        connection.write(ByteBuffer.wrap(buffer, 0, count));
      }
      child.waitFor();
      complaint = child.stderr().strip();
    } catch (IOException | Failure e) {
      complaint = String.valueOf(e.getMessage());
    }
  }

  /** Closing a stream made from the channel itself would cut off the reply too. */
  private static ReadableByteChannel readingHalf(SocketChannel connection) {
    return new ReadableByteChannel() {
      @Override
      public int read(ByteBuffer buffer) throws IOException {
        return connection.read(buffer);
      }

      @Override
      public boolean isOpen() {
        return connection.isOpen();
      }

      @Override
      public void close() {}
    };
  }
}
