package dev.ingot.verify.local;

import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Visit;
import dev.ingot.verify.probe.CommandShell;
import dev.ingot.verify.probe.Shell;

/** The machine that Ingot runs on. */
public record LocalMachine(String target, Visit visit) implements Machine {
  @Override
  public String name() {
    return processes().run(Command.of("uname", "-n")).orFail("name this machine").strip();
  }

  @Override
  public Shell shell() {
    return new CommandShell(processes(), visit.machineShell());
  }

  @Override
  public ImageHost host(ImageUnderTest underTest) {
    return ImageHost.local(processes(), underTest.engine(), underTest.inEngine());
  }

  private Processes processes() {
    return visit.invocation().processes();
  }
}
