package dev.ingot.verify;

import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import java.util.Map;

/** Decides what runs where on a machine, however it is reached. */
public final class MachineSite {
  public static final String NO_BOOT = "a container does not boot";

  private MachineSite() {}

  /** The stages that no machine could prove in this run, each with the reason. */
  public static Map<Stage, String> skipped(Visit visit) {
    if (visit.subject().isEmpty()) {
      return Map.of(Stage.IMAGE, "needs an image", Stage.BOOT, "needs an image");
    }
    return visit.suite().kind() == Kind.CONTAINER ? Map.of(Stage.BOOT, NO_BOOT) : Map.of();
  }

  public static Site of(Machine machine, Visit visit) {
    return visit
        .subject()
        .map(
            underTest ->
                visit.suite().kind() == Kind.BOOTC
                    ? BootedSite.of(machine, visit, underTest)
                    : withContainer(machine, visit, underTest))
        .orElseGet(() -> bare(machine, visit));
  }

  private static Site bare(Machine machine, Visit visit) {
    return Site.of(machine.target(), machine.name(), placement -> machine.shell(), skipped(visit));
  }

  private static Site withContainer(Machine machine, Visit visit, ImageUnderTest underTest) {
    Machine.ImageHost host = machine.host(underTest);
    return Site.of(
        machine.target(),
        machine.name(),
        placement -> {
          if (!placement.isInImage()) {
            return machine.shell();
          }
          return placement.stage() == Stage.HARDWARE
              ? HardwareShell.of(placement.probe(), visit, machine.shell(), host)
              : host.shellFor(placement.probe());
        },
        Map.of(Stage.BOOT, NO_BOOT));
  }
}
