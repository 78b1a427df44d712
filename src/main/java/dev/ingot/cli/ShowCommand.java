package dev.ingot.cli;

import dev.ingot.cli.options.VariableOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "show",
    description = "Validate a profile, and print it with everything it inherits.")
final class ShowCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;
  @Mixin private VariableOptions variables;

  @Parameters(
      paramLabel = "PROFILE",
      description = "A profile file, or the name of a shipped profile.")
  private String profile;

  @Override
  public void run() {
    ingot.terminal().out().print(ingot.profiles().show(profile, variables.overrides()));
  }
}
