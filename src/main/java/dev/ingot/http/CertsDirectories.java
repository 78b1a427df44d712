package dev.ingot.http;

import dev.ingot.system.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The directories {@code certs.d/HOST[:PORT]}, where Podman and Docker keep a server's TLS files.
 */
record CertsDirectories(Environment environment, Origin server) {

  /** The readable files whose names end in {@code suffix}. */
  List<Path> files(String suffix) {
    return Stream.of(
            environment.configDirectory().resolve("containers"),
            environment.configDirectory().resolve("docker"),
            environment.userHome().resolve(".docker"),
            Path.of("/etc/containers"),
            Path.of("/etc/docker"))
        .flatMap(base -> list(base.resolve("certs.d").resolve(server.toString())).stream())
        .filter(file -> file.toString().endsWith(suffix) && Files.isReadable(file))
        .toList();
  }

  private static List<Path> list(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    } catch (IOException e) {
      return List.of(); // Most servers have no directory, and root's may be unreadable.
    }
  }
}
