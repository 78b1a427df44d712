package dev.ingot.verify.probe;

import dev.ingot.engine.Container;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.Engine;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Processes;
import dev.ingot.system.RunningProcess;
import java.util.function.Consumer;

/** An image's own shell, in a new container for each script. */
public record ContainerShell(Processes processes, Engine engine, ContainerRun settings)
    implements Shell {

  @Override
  public void run(String script, Consumer<RunningProcess> reader) {
    try (Container container = engine.prepare(settings);
        ChildProcess child = processes.start(Shell.feeding(container.command(), script))) {
      reader.accept(child);
    }
  }
}
