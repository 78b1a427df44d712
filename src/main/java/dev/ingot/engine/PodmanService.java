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
import org.apache.commons.io.IOUtils;

/** A {@code podman system service} that is private to this run. */
final class PodmanService {
  private static final Duration START_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(10);

  private PodmanService() {}

  /** Starts it. It keeps archives in a temporary directory under {@code copyDirectory}. */
  static EngineApi start(Invocation invocation, Command podman, Path copyDirectory) {
    Path temporary = invocation.scratchDirectoryIn(copyDirectory).value();
    Path socket = EngineSocket.newPath(invocation);
    InputStream stdin = openUntilTheRunEnds(invocation);
    String wrapper = Resources.text(PodmanService.class, "until-stdin-closes.sh");
    Command service =
        Command.of("/bin/sh", "-c", wrapper, "sh")
            .with(podman.arguments())
            .with("system", "service", "--time=0", "unix://" + socket)
            .withVariables(podman.variables())
            .withVariables(Map.of("TMPDIR", temporary.toString()))
            .withInput(() -> stdin);
    ChildProcess child = invocation.processes().start(service);
    EngineApi api = EngineApi.at(invocation, socket);
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (!Files.exists(socket) || !api.responds()) {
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
      invocation.cleanup().defer(() -> IOUtils.closeQuietly(pipe.sink()));
      return Channels.newInputStream(pipe.source());
    } catch (IOException e) {
      throw Failure.io("start Podman's API service", e);
    }
  }
}
