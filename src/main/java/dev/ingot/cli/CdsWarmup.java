package dev.ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.cli.console.Terminal;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.Engines;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Loads the classes that most commands need, without side effects. The launcher runs it once to
 * create a class data sharing (CDS) archive, which halves the start-up time.
 */
public final class CdsWarmup {
  /** Passes for an engine's version, its info and an image. */
  private static final String STUB_JSON =
      """
      {"Os": "linux", "Arch": "amd64", "Architecture": "amd64", "Id": "sha256:%064d",
       "Created": "2000-01-01T00:00:00Z", "Config": {"Cmd": ["sh"]}}"""
          .formatted(0);

  private static final String STUB_PROFILE =
      "{version: 1, name: stub, base: {from: localhost/stub}, files: {/a: {text: a}}}";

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
      callStubRegistry(invocation, terminal);
      callStubEngine(Path.of(directory), terminal);
    }
    loadOwnClasses();
  }

  /** A plain-HTTP stub on loopback makes the registry client load both its TLS and HTTP code. */
  private static void callStubRegistry(Invocation invocation, Terminal terminal)
      throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listen(listener, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), "404 Not Found");
      String image = "127.0.0.1:" + listener.socket().getLocalPort() + "/none";
      int unused = Main.run(invocation, terminal, "publish", image, image);
    }
  }

  /** The same for Docker Java, which has its own HTTP client and large response classes. */
  private static void callStubEngine(Path directory, Terminal terminal) {
    Path socket = directory.resolve("socket");
    Environment environment =
        new Environment(
            Map.of(
                "DOCKER_HOST",
                "unix://" + socket,
                "PATH",
                directory.toString(),
                "INGOT_HOME",
                directory.toString()));
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        Invocation invocation = Invocation.start(environment, terminal.progress())) {
      // A client must be on PATH. The build ends when it first runs this one.
      Files.createSymbolicLink(directory.resolve("docker"), Path.of("/bin/false"));
      listen(listener, UnixDomainSocketAddress.of(socket), "200 OK");
      Path profile = Files.writeString(directory.resolve("stub.yaml"), STUB_PROFILE);
      int unused = Main.run(invocation, terminal, "verify", "localhost/stub");
      unused = Main.run(invocation, terminal, "build", profile.toString());
      Engine engine = new Engines(invocation, EngineChoice.DOCKER).require("the warm-up");
      engine.tag("a", "b");
      engine.removeTag("b");
    } catch (IOException | Failure e) {
      // The path may be too long for a socket. The other classes are still worth keeping.
    }
  }

  private static void listen(ServerSocketChannel listener, SocketAddress address, String status)
      throws IOException {
    listener.bind(address);
    Threads.inBackground(new FutureTask<>(() -> respond(listener, status)));
  }

  /** Answers every request with the same body, chunked as the engines do. */
  private static Void respond(ServerSocketChannel listener, String status) throws IOException {
    String response =
        "HTTP/1.1 %s\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
            .formatted(status, STUB_JSON.length(), STUB_JSON);
    while (true) {
      try (SocketChannel client = listener.accept()) {
        client.read(ByteBuffer.allocate(16 << 10));
        client.write(UTF_8.encode(response));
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
