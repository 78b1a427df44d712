package dev.ingot.verify.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import java.io.ByteArrayInputStream;
import java.util.List;

/** A way to run a POSIX {@code sh} script somewhere. */
public interface Shell {
  /** Starts a shell that reads its script from standard input. */
  List<String> COMMAND = List.of("/bin/sh", "-s");

  /**
   * Runs the script, and has {@code transcript} read its output. No process of it is left
   * afterwards.
   *
   * @throws Failure if the shell cannot be started, or its connection is lost
   */
  void run(String script, Transcript transcript);

  /** The same shell, which runs {@code prefix} before each script. */
  default Shell withPrefix(String prefix) {
    return new Prefixed(this, prefix);
  }

  /** A new local process for each script. */
  record Local(Processes processes, Command command) implements Shell {
    @Override
    public void run(String script, Transcript transcript) {
      // Standard input has no size limit, and ps does not show it.
      Command shell = command.withInput(() -> new ByteArrayInputStream(script.getBytes(UTF_8)));
      try (ChildProcess child = processes.start(shell)) {
        transcript.read(child);
      }
    }
  }

  /** See {@link #withPrefix}. */
  record Prefixed(Shell shell, String prefix) implements Shell {
    @Override
    public void run(String script, Transcript transcript) {
      shell.run(prefix + script, transcript);
    }

    /** Omits the prefix, which may contain secrets. */
    @Override
    public String toString() {
      return shell.toString();
    }
  }
}
