package dev.ingot.verify;

import dev.ingot.check.Probe;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.EngineKind;
import dev.ingot.system.Processes;
import dev.ingot.verify.probe.ContainerShell;
import dev.ingot.verify.probe.Shell;
import java.util.List;
import java.util.function.Function;

/** A machine that probes can reach. {@link MachineSite} decides what runs where on it. */
public interface Machine {
  /** As written after {@code --on}, for this machine alone. */
  String target();

  String name();

  /** Its own shell, outside any image. */
  Shell shell();

  /** Has the image in the machine's engine. */
  ImageHost host(ImageUnderTest underTest);

  /**
   * An engine that has the image.
   *
   * @param image names that very content to the engine
   * @param containers the shell of a new container with these settings
   */
  record ImageHost(
      EngineKind engine, boolean rootless, String image, Function<ContainerRun, Shell> containers) {
    /** This machine's engine. */
    public static ImageHost local(Processes processes, Engine engine, EngineImage image) {
      return new ImageHost(
          engine.kind(),
          engine.rootless(),
          image.id(),
          settings -> new ContainerShell(processes, engine, settings));
    }

    /** The shell for a probe that needs no hardware. */
    public Shell shellFor(Probe probe) {
      boolean asRoot = probe.options().contains(Probe.Option.AS_ROOT);
      return containers.apply(asRoot ? sealed().withOptions(List.of("--user=0:0")) : sealed());
    }

    /** The image's shell, with no network, device or mount. */
    ContainerRun sealed() {
      return ContainerRun.of(image, "/bin/sh", "-s");
    }
  }
}
