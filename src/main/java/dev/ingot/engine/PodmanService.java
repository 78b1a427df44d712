package dev.ingot.engine;

import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A {@code podman system service} for this run alone. */
final class PodmanService {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(10);

  private PodmanService() {}

  /** Starts it. Archives pass through a directory under {@code roomy}, which goes when it does. */
  static EngineApi start(Invocation invocation, Command podman, Path roomy) {
    Path temporary = invocation.scratchDirectoryIn(roomy).value();
    Path socket = Sockets.privatePath(invocation);
    InputStream tether = openUntilTheRunEnds(invocation);
    Command service =
        Command.of("/bin/sh", "-c", Resources.text(PodmanService.class, "tether.sh"), "tether")
            .with(podman.arguments())
            .with("system", "service", "--time=0", "unix://" + socket)
            .withVariables(podman.variables())
            .withVariables(Map.of("TMPDIR", temporary.toString()))
            .withInput(() -> tether);
    ChildProcess child = invocation.processes().start(service);
    EngineApi api = EngineApi.at(invocation, socket);
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (!Files.exists(socket) || !api.answers()) {
      if (!child.isAlive() || System.nanoTime() - deadline > 0) {
        child.close();
        child.waitFor();
        throw Failure.environment("cannot start Podman's API service: " + child.stderr().strip());
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return api;
  }

  private static InputStream openUntilTheRunEnds(Invocation invocation) {
    try {
      Pipe pipe = Pipe.open();
      invocation.cleanup().defer(() -> Sockets.close(pipe.sink()));
      return Channels.newInputStream(pipe.source());
    } catch (IOException e) {
      throw Failure.io("start Podman's API service", e);
    }
  }
}
