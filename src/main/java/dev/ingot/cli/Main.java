package dev.ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import dev.ingot.cli.console.Terminal;
import dev.ingot.engine.EngineChoice;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.report.format.ReportFile;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import dev.ingot.system.Leftovers;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.yaml.ScalarSchema;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;

/** Runs one command, and turns any exception into a message and an exit code. */
public final class Main {
  /** In the order of {@code --help}. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          InitCommand.class,
          ListCommand.class,
          ShowCommand.class,
          RenderCommand.class,
          LockCommand.class,
          BuildCommand.class,
          VerifyCommand.class,
          WatchCommand.class,
          PublishCommand.class,
          DiffCommand.class,
          DiskCommand.class,
          MatrixCommand.class,
          PruneCommand.class,
          DoctorCommand.class);

  private Main() {}

  public static void main(String[] arguments) {
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    Environment environment = new Environment(System.getenv());
    Terminal terminal = new Terminal(out, err, environment);
    Invocation invocation = Invocation.start(environment, terminal.progress());
    Runtime.getRuntime().addShutdownHook(new Thread(invocation::close));
    Leftovers.remove(invocation);
    int exitCode = run(invocation, terminal, arguments);
    if (!invocation.cleanup().isStopping()) {
      System.exit(exitCode); // Otherwise a signal is ending the process, with its own status.
    }
  }

  static int run(Invocation invocation, Terminal terminal, String... arguments) {
    try {
      return commandLine(invocation, terminal, arguments).execute(arguments);
    } catch (OutOfMemoryError e) {
      terminal.error("out of memory. Allow more with INGOT_JAVA_OPTS=-Xmx1g");
      return FailureKind.ENVIRONMENT.exitCode();
    }
  }

  static CommandLine commandLine(Invocation invocation, Terminal terminal, String... arguments) {
    CommandLine ingot = new CommandLine(new IngotCommand(invocation, terminal));
    commandsFor(arguments).forEach(ingot::addSubcommand);
    return ingot
        .setOut(new PrintWriter(terminal.out(), true, UTF_8))
        .setErr(new PrintWriter(terminal.err(), true, UTF_8))
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .registerConverter(Kind.class, converter(ScalarSchema.oneOf(Kind.class)::parse))
        .registerConverter(Stage.class, converter(ScalarSchema.oneOf(Stage.class)::parse))
        .registerConverter(HardwareInputs.Mount.class, converter(HardwareInputs.Mount::parse))
        .registerConverter(ReportFile.class, converter(name -> new ReportFile(Path.of(name))))
        .registerConverter(Reference.class, converter(Reference::parse))
        .registerConverter(Platform.class, converter(Platform::parse))
        .registerConverter(
            EngineChoice.class, converter(ScalarSchema.oneOf(EngineChoice.class)::parse))
        .setParameterExceptionHandler((error, unused) -> explain(error, terminal))
        .setExecutionExceptionHandler(
            (error, line, parsed) -> explain(error, invocation, terminal));
  }

  /** picocli is slow to inspect a command, so only the named one is added, if there is one. */
  private static List<Class<?>> commandsFor(String... arguments) {
    for (Class<?> type : COMMANDS) {
      if (arguments.length > 0
          && type.getAnnotation(CommandLine.Command.class).name().equals(arguments[0])) {
        return List.of(type);
      }
    }
    return COMMANDS;
  }

  private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (Failure e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    };
  }

  private static int explain(CommandLine.ParameterException error, Terminal terminal) {
    terminal.error(String.valueOf(error.getMessage()));
    CommandLine command = error.getCommandLine();
    CommandLine.UnmatchedArgumentException.printSuggestions(error, command.getErr());
    terminal.error("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return FailureKind.INPUT.exitCode();
  }

  private static int explain(Exception error, Invocation invocation, Terminal terminal) {
    if (invocation.cleanup().isStopping()) {
      return FailureKind.ENVIRONMENT.exitCode(); // An error after a signal is caused by the signal.
    }
    if (error instanceof Failure failure) {
      terminal.error(failure.getMessage());
      return failure.kind().exitCode();
    }
    // Never exit 1, which would tell a pipeline that the image is at fault.
    terminal.error(
        "internal error: " + error + "\nPlease report it. INGOT_DEBUG=1 prints the stack trace.");
    if (invocation.environment().get("INGOT_DEBUG").isPresent()) {
      error.printStackTrace(terminal.err());
    }
    return FailureKind.ENVIRONMENT.exitCode();
  }
}
