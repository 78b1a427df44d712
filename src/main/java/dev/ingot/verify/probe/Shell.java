package dev.ingot.verify.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Command;
import dev.ingot.system.RunningProcess;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.function.Consumer;

/** A way to run a POSIX {@code sh} script somewhere. */
public interface Shell {
  /** The words that start a shell which reads its script from standard input. */
  List<String> PLAIN = List.of("/bin/sh", "-s");

  /** Starts the script and hands it to {@code reader}. Afterwards nothing of it is left. */
  void run(String script, Consumer<RunningProcess> reader);

  /** Scripts travel on standard input, which has no size limit and which ps does not show. */
  static Command feeding(Command shell, String script) {
    return shell.withInput(() -> new ByteArrayInputStream(script.getBytes(UTF_8)));
  }
}
