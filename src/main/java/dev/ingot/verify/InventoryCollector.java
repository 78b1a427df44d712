package dev.ingot.verify;

import static java.util.Objects.requireNonNull;

import dev.ingot.check.Probe;
import dev.ingot.check.inventory.Inventory;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.probe.Fragment;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.time.Duration;

/** Collects the inventory of an image in this machine's engine outside a check, as for an SBOM. */
public record InventoryCollector(Invocation invocation, Engine engine) {

  private static final Duration TIMEOUT = Duration.ofMinutes(15);

  public Inventory of(EngineImage image, Probe probe) {
    Shell shell =
        new EngineShell.InLocalEngine(
                invocation.processes(), engine, EngineShell.isolated(image.id()))
            .forProbe(probe);
    Fragment fragment =
        new Fragment(requireNonNull(probe.fragments().get(Probe.Scope.IMAGE)), TIMEOUT, false);
    try {
      return Inventory.read(new ProbeRun(invocation).output(shell, fragment));
    } catch (Failure e) {
      throw Failure.environment("cannot take the image's inventory: " + e.getMessage());
    }
  }
}
