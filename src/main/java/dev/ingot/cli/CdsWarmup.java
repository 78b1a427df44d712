package dev.ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.cli.console.Terminal;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import dev.ingot.system.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Loads what most commands need, and changes nothing. The launcher runs it once, and has Java keep
 * the loaded classes in an archive.
 */
public final class CdsWarmup {
  private CdsWarmup() {}

  public static void main(String[] arguments) throws IOException {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    Environment environment =
        new Environment(Map.of("PATH", "/usr/bin:/bin", "INGOT_ENGINE", "none"));
    Terminal terminal = new Terminal(nowhere, nowhere, environment);
    try (Invocation invocation = Invocation.start(environment, terminal.progress())) {
      String directory = invocation.scratchDirectory().value().toString();
      for (List<String> command :
          List.of(
              List.of("--help"),
              List.of("list"),
              List.of("show", "intel-gpu-ci"),
              List.of("render", "intel-gpu-ci", "-o", directory),
              List.of(
                  "verify",
                  "--profile",
                  "intel-gpu-ci",
                  "--only",
                  "git",
                  "--report",
                  directory + "/r.json"),
              List.of("publish", "oci:" + directory + "/none", "oci:" + directory + "/none"))) {
        int unused = Main.run(invocation, terminal, command.toArray(String[]::new));
      }
      askARegistry(invocation, terminal);
      askAnEngine(Path.of(directory, "socket"), terminal);
    }
    loadOwnClasses();
  }

  /** A listener of its own that has nothing takes a run through both the TLS and the HTTP code. */
  private static void askARegistry(Invocation invocation, Terminal terminal) throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listen(listener, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String image = "127.0.0.1:" + listener.socket().getLocalPort() + "/none";
      int unused = Main.run(invocation, terminal, "publish", image, image);
    }
  }

  /** The same for the engines' API, which has an HTTP client of its own. */
  private static void askAnEngine(Path socket, Terminal terminal) {
    Environment environment = new Environment(Map.of("DOCKER_HOST", "unix://" + socket));
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        Invocation invocation = Invocation.start(environment, terminal.progress())) {
      listen(listener, UnixDomainSocketAddress.of(socket));
      int unused = Main.run(invocation, terminal, "verify", "localhost/none");
    } catch (IOException e) {
      // The path is too long for a socket. The other classes are still worth keeping.
    }
  }

  private static void listen(ServerSocketChannel listener, SocketAddress address)
      throws IOException {
    listener.bind(address);
    Threads.inBackground(new FutureTask<>(() -> answerNotFound(listener)));
  }

  private static Void answerNotFound(ServerSocketChannel listener) throws IOException {
    while (true) {
      try (SocketChannel client = listener.accept()) {
        client.read(ByteBuffer.allocate(16 << 10));
        client.write(
            UTF_8.encode(
                "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"));
      }
    }
  }

  private static void loadOwnClasses() throws IOException {
    try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
      jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
          .forEach(name -> Class.forName(CdsWarmup.class.getModule(), name));
    }
  }
}
