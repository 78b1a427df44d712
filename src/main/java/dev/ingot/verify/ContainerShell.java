package dev.ingot.verify;

import dev.ingot.check.Probe;
import dev.ingot.engine.Container;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.Engine;
import dev.ingot.system.Processes;
import dev.ingot.verify.probe.Shell;
import dev.ingot.verify.probe.Transcript;
import java.util.List;

/** An image's own shell. Each script gets a new container, in a local or a remote engine. */
public interface ContainerShell extends Shell {
  ContainerRun settings();

  ContainerShell with(ContainerRun newSettings);

  /** How its engine passes cards to a container. */
  DeviceOptions devices();

  /** The shell for a probe that needs no hardware. */
  default Shell forProbe(Probe probe) {
    return probe.options().contains(Probe.Option.AS_ROOT) ? asRoot() : this;
  }

  default Shell asRoot() {
    return with(settings().withOptions(List.of("--user=0:0")));
  }

  /** Settings with no network, device or mount. */
  static ContainerRun isolated(String imageId) {
    return ContainerRun.of(imageId, "/bin/sh", "-s");
  }

  /** In this machine's engine. */
  record InLocalEngine(Processes processes, Engine engine, ContainerRun settings)
      implements ContainerShell {
    @Override
    public ContainerShell with(ContainerRun newSettings) {
      return new InLocalEngine(processes, engine, newSettings);
    }

    @Override
    public DeviceOptions devices() {
      return new DeviceOptions(engine.kind(), engine.rootless());
    }

    @Override
    public void run(String script, Transcript transcript) {
      try (Container container = engine.prepare(settings)) {
        new Shell.Local(processes, container.command()).run(script, transcript);
      }
    }
  }
}
