package dev.ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.cli.console.Terminal;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the man page and the shell completion from the command definitions, for a release. */
public final class Manuals {
  private final StringBuilder page = new StringBuilder();

  private Manuals() {}

  /** The one argument is the directory to write to. */
  public static void main(String[] arguments) throws IOException {
    Path directory = Files.createDirectories(Path.of(arguments[0]));
    CommandLine ingot = commandLine();
    Files.writeString(directory.resolve("ingot.1"), new Manuals().manPage(ingot));
    Files.writeString(directory.resolve("ingot"), AutoComplete.bash("ingot", ingot));
  }

  /** The command line with all commands, for generating help and for parsing. */
  static CommandLine commandLine() {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    Terminal terminal = new Terminal(nowhere, nowhere, new Environment(Map.of()));
    return Main.commandLine(
        Invocation.start(terminal.environment(), terminal.progress()), terminal);
  }

  private String manPage(CommandLine ingot) {
    CommandSpec top = ingot.getCommandSpec();
    page.append(".TH INGOT 1\n.SH NAME\n");
    text("ingot - build, verify and publish images for AI accelerators");
    page.append(".SH SYNOPSIS\n");
    text("ingot COMMAND [OPTIONS]");
    page.append(".SH DESCRIPTION\n");
    text(top.usageMessage().description());
    page.append(".SH OPTIONS OF EVERY COMMAND\n");
    top.args().forEach(this::argument);
    page.append(".SH COMMANDS\n");
    ingot.getSubcommands().values().forEach(each -> command(each.getCommandSpec()));
    page.append(".SH EXIT STATUS\n");
    top.usageMessage().exitCodeList().forEach(this::item);
    page.append(".SH SEE ALSO\n");
    text("The manual, in share/doc/ingot under the same installation prefix as this page.");
    return page.toString();
  }

  private void command(CommandSpec command) {
    page.append(".SS ").append(command.qualifiedName()).append('\n');
    text(command.usageMessage().description());
    command.positionalParameters().forEach(this::argument);
    command.options().stream()
        .filter(option -> !option.inherited() && !option.usageHelp() && !option.versionHelp())
        .forEach(this::argument);
  }

  private void argument(ArgSpec argument) {
    String value = argument.arity().max() > 0 ? argument.paramLabel() : "";
    String names = argument instanceof OptionSpec option ? String.join(", ", option.names()) : "";
    item((names + " " + value).strip(), argument.description());
  }

  private void item(String term, String... description) {
    page.append(".TP\n.B ");
    text(term);
    text(description);
  }

  private void text(String... lines) {
    for (String line : lines) {
      String escaped = line.replace("\\", "\\e").replace("-", "\\-").replace("\"", "\\(dq");
      page.append("\\&").append(escaped).append('\n');
    }
  }
}
