package dev.ingot.cli;

import dev.ingot.check.suite.Matrix;
import dev.ingot.check.suite.Suite;
import dev.ingot.cli.options.VariableOptions;
import dev.ingot.system.Json;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "matrix",
    description = "Print hardware checks as JSON rows for a CI matrix, by vendor and card count.")
final class MatrixCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;
  @Mixin private VariableOptions variables;

  @Parameters(
      paramLabel = "PROFILE",
      arity = "1..*",
      description = "Profile files, or names of shipped profiles.")
  private List<String> profiles = new ArrayList<>();

  @Option(names = "--all", description = "Include the checks marked \"default: false\".")
  private boolean all;

  @Override
  public void run() {
    List<Matrix.Row> rows = new ArrayList<>();
    for (String profile : profiles) {
      Suite suite = ingot.profiles().checks(profile, variables.overrides()).suite();
      rows.addAll(Matrix.rows(profile, suite, all));
    }
    // On one line, because a CI job's output value cannot span lines.
    ingot.terminal().out().println(Json.MAPPER.valueToTree(rows).toString());
  }
}
