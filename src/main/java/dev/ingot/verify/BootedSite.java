package dev.ingot.verify;

import dev.ingot.check.Finding;
import dev.ingot.check.Output;
import dev.ingot.check.boot.BootcStatus;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.system.Resources;
import dev.ingot.system.RunningProcess;
import dev.ingot.system.Sh;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A machine that should be running a bootc image, whose checks then run on the machine itself. */
final class BootedSite {
  private BootedSite() {}

  /** Nothing from the image's label runs unless bootc says that the machine is booted from it. */
  static Site of(Machine machine, Visit visit, ImageUnderTest underTest) {
    Shell shell = new WithImageVariables(machine.shell());
    Site site = Site.of(machine.target(), machine.name(), placement -> shell, Map.of());
    BootcStatus.Wanted wanted = wanted(underTest);
    try {
      Output status = new ProbeRun(visit.invocation()).ask(machine.shell(), BootcStatus.SCRIPT);
      return BootcStatus.objection(status, wanted).map(site::obstructed).orElse(site);
    } catch (Failure e) {
      visit.invocation().cleanup().throwIfStopping();
      return site.obstructed(
          Finding.error("cannot ask bootc what the machine runs: %s", e.getMessage()));
    }
  }

  private static BootcStatus.Wanted wanted(ImageUnderTest underTest) {
    Set<String> digests = new HashSet<>(Set.of(underTest.image().configDigest().toString()));
    List<String> command = new ArrayList<>(List.of("bootc", "switch"));
    if (underTest.stored().isEmpty()) {
      underTest
          .inEngine()
          .repoDigests()
          .forEach(seen -> digests.add(seen.substring(seen.indexOf('@') + 1)));
      String name = underTest.name();
      command.addAll(
          name.startsWith("localhost/")
              ? List.of("--transport", "containers-storage", name)
              : List.of(name));
    } else {
      StoredImage image = underTest.stored().get();
      digests.add(image.manifest().digest().toString());
      command.addAll(
          image.reference() instanceof RegistryReference pinned
              ? List.of(pinned.toString())
              : List.of("--transport", "oci", underTest.name().replaceFirst("^oci:", "")));
    }
    return new BootcStatus.Wanted(digests, Sh.join(command));
  }

  /** Neither sudo nor ssh starts a login shell, which is where a user gets the image's env. */
  private record WithImageVariables(Shell shell) implements Shell {
    @Override
    public void run(String script, Consumer<RunningProcess> reader) {
      shell.run(Resources.text(BootedSite.class, "image-variables.sh") + script, reader);
    }
  }
}
