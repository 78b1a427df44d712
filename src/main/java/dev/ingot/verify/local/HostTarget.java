package dev.ingot.verify.local;

import dev.ingot.system.Failure;
import dev.ingot.verify.ContainerShell;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.verify.Host;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Target;
import dev.ingot.verify.Verification;
import dev.ingot.verify.probe.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** This machine, with its hardware. */
public record HostTarget() implements Target {
  public static final String NAME = "host";

  @Override
  public void validate(Verification verification) {
    for (HardwareInputs.Mount mount : verification.inputs().mounts()) {
      // Docker would create the directory, and the check would then find a mount.
      if (!Files.exists(Path.of(mount.source()))) {
        throw Failure.input("--mount: " + mount.source() + " does not exist");
      }
    }
  }

  @Override
  public <T> List<T> forEachMachine(Verification verification, Function<Machine, T> action) {
    String name = Host.localName(verification.invocation());
    Optional<ContainerShell> container =
        verification.containerImage().map(ImageUnderTest::localShell);
    Shell shell = verification.localShell();
    return List.of(
        action.apply(new Host(NAME, name, verification, shell, container, Optional.empty())));
  }
}
