package dev.ingot.cli;

import dev.ingot.cli.options.VariableOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "show", description = "Validate a profile, and print it with all that it inherits.")
final class ShowCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;
  @Mixin private VariableOptions variables;

  @Parameters(paramLabel = "PROFILE", description = "A shipped name or a file.")
  private String profile;

  @Override
  public void run() {
    ingot.terminal().out().print(ingot.profiles().show(profile, variables.overrides()));
  }
}
