package dev.ingot.engine;

import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Unix sockets that only this user can reach, and that go when the run ends. */
final class Sockets {
  /** The kernel takes about 100 bytes, and the path has to pass unchanged through a URL. */
  private static final Pattern USABLE = Pattern.compile("[A-Za-z0-9_./-]{1,100}");

  private static final String NAME = "api.sock";

  private Sockets() {}

  static Path privatePath(Invocation invocation) {
    Path socket = invocation.scratchDirectory().value().resolve(NAME);
    return USABLE.matcher(socket.toString()).matches()
        ? socket
        : invocation.scratchDirectoryIn(Path.of("/tmp")).value().resolve(NAME);
  }

  static void close(Closeable connection) {
    try {
      connection.close();
    } catch (IOException e) {
      throw Failure.io("close a connection to the engine", e);
    }
  }
}
