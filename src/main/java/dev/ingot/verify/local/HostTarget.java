package dev.ingot.verify.local;

import dev.ingot.system.Failure;
import dev.ingot.verify.Grants;
import dev.ingot.verify.MachineSite;
import dev.ingot.verify.Site;
import dev.ingot.verify.Target;
import dev.ingot.verify.Visit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** This machine, with its hardware. */
public record HostTarget() implements Target {
  @Override
  public void vet(Visit visit) {
    for (Grants.Mount mount : visit.grants().mounts()) {
      // Docker would make the directory, and the check would then find a mount.
      if (!Files.exists(Path.of(mount.source()))) {
        throw Failure.input("--mount: " + mount.source() + " does not exist");
      }
    }
  }

  @Override
  public <T> List<T> visit(Visit visit, Function<Site, T> work) {
    return List.of(work.apply(MachineSite.of(new LocalMachine("host", visit), visit)));
  }
}
