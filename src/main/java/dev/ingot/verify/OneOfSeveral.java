package dev.ingot.verify;

import dev.ingot.check.Finding;
import dev.ingot.oci.Platform;
import dev.ingot.system.Failure;
import dev.ingot.verify.local.LocalMachine;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A target among others. If it cannot be readied, its checks end in errors and the run goes on:
 * ending it would lose what the others found, and a failure that is lost shuts no gate.
 *
 * @param name as written after {@code --on}
 */
public record OneOfSeveral(String name, Target target) implements Target {
  @Override
  public void vet(Visit visit) {
    target.vet(visit);
  }

  @Override
  public List<Platform> platforms(Visit bare) {
    try {
      return target.platforms(bare);
    } catch (Failure e) {
      return List.of(); // The visit itself reports it.
    }
  }

  @Override
  public <T> List<T> visit(Visit visit, Function<Site, T> work) {
    try {
      return target.visit(visit, work);
    } catch (Failure e) {
      visit.invocation().cleanup().throwIfStopping();
      String machine = name.contains("://") ? name : new LocalMachine(name, visit).name();
      return List.of(work.apply(Site.unreached(name, machine, Map.of(), Finding.error(e))));
    }
  }
}
