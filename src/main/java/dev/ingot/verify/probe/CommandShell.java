package dev.ingot.verify.probe;

import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import dev.ingot.system.RunningProcess;
import java.util.List;
import java.util.function.Consumer;

/** The shell that a command starts, which reads its script from standard input. */
public record CommandShell(Processes processes, List<String> command) implements Shell {
  @Override
  public void run(String script, Consumer<RunningProcess> reader) {
    try (ChildProcess child = processes.start(Shell.feeding(Command.of(command), script))) {
      reader.accept(child);
    }
  }
}
