package dev.ingot.verify;

import dev.ingot.check.Cards;
import dev.ingot.engine.Container;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.Engine;
import dev.ingot.system.Processes;
import dev.ingot.verify.probe.Shell;
import dev.ingot.verify.probe.Transcript;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** An image's own shell in Podman or Docker, on this machine or another. */
public interface EngineShell extends ContainerShell {

  ContainerRun settings();

  EngineShell with(ContainerRun newSettings);

  /** How its engine passes cards to a container. */
  DeviceOptions devices();

  @Override
  default Shell asRoot() {
    return with(settings().withOptions(List.of("--user=0:0")));
  }

  @Override
  default Shell withHardware(
      List<HardwareInputs.Mount> mounts, Optional<Cards> cards, OptionalInt maxCards) {
    List<String> options = new ArrayList<>();
    mounts.forEach(mount -> options.add(mount.option()));
    cards.ifPresent(present -> options.addAll(devices().forCards(present, maxCards)));
    return with(settings().withNetwork(ContainerRun.Network.HOST).withOptions(options))
        .withPrefix(cards.map(devices()::accessTest).orElse(""));
  }

  /** Settings with no network, device or mount. */
  static ContainerRun isolated(String imageId) {
    return ContainerRun.of(imageId, "/bin/sh", "-s");
  }

  /** In this machine's engine. */
  record InLocalEngine(Processes processes, Engine engine, ContainerRun settings)
      implements EngineShell {
    @Override
    public EngineShell with(ContainerRun newSettings) {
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
