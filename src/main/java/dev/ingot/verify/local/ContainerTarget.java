package dev.ingot.verify.local;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.verify.ContainerShell;
import dev.ingot.verify.Host;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Target;
import dev.ingot.verify.Verification;
import dev.ingot.verify.probe.Shell;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The image alone, with no device. */
public record ContainerTarget() implements Target {
  public static final String NAME = "container";

  @Override
  public void validate(Verification verification) {
    ImageUnderTest unused = verification.requireImage(NAME);
  }

  @Override
  public <T> List<T> forEachMachine(Verification verification, Function<Machine, T> action) {
    ContainerShell container = verification.requireImage(NAME).localShell();
    String name = Host.localName(verification.invocation());
    return List.of(action.apply(new Isolated(NAME, name, container, verification.localShell())));
  }

  private record Isolated(String target, String name, ContainerShell container, Shell host)
      implements Machine {
    @Override
    public Shell shell(Probe.Scope scope, Stage stage, Probe probe) {
      return scope == Probe.Scope.IMAGE ? container.forProbe(probe) : host;
    }

    @Override
    public Optional<Finding> blocker(CheckDefinition check) {
      return container.blocker(check);
    }

    @Override
    public List<String> options() {
      return container.options();
    }

    @Override
    public Map<Stage, String> skippedStages() {
      return Map.of(
          Stage.BOOT, Verification.NO_BOOT, Stage.HARDWARE, "needs a machine, as with --on host");
    }
  }
}
