package dev.ingot.verify.local;

import dev.ingot.check.Stage;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.MachineSite;
import dev.ingot.verify.Site;
import dev.ingot.verify.Target;
import dev.ingot.verify.Visit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The image alone, with no device. */
public record ContainerTarget() implements Target {
  private static final String NAME = "container";

  @Override
  public void vet(Visit visit) {
    ImageUnderTest unused = visit.image(NAME);
  }

  @Override
  public <T> List<T> visit(Visit visit, Function<Site, T> work) {
    Machine machine = new LocalMachine(NAME, visit);
    Machine.ImageHost host = machine.host(visit.image(NAME));
    return List.of(
        work.apply(
            Site.of(
                NAME,
                machine.name(),
                placement ->
                    placement.isInImage() ? host.shellFor(placement.probe()) : machine.shell(),
                Map.of(
                    Stage.BOOT,
                    MachineSite.NO_BOOT,
                    Stage.HARDWARE,
                    "needs a machine, as with --on host"))));
  }
}
