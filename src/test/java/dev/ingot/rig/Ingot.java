package dev.ingot.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ingot as users run it: {@code Ingot.in(directory).on(engine).run("build", "a.yaml").expect(0)}.
 * Instances made from the same directory share their state, as one user's runs do.
 */
public final class Ingot {
  public static final Path LAUNCHER = Path.of("scripts/ingot").toAbsolutePath();

  private final Path workingDirectory;
  private final Path own;
  private final Map<String, String> variables;
  private final List<String> prefix;
  private final Path launcher;

  private Ingot(
      Path workingDirectory,
      Path own,
      Map<String, String> variables,
      List<String> prefix,
      Path launcher) {
    this.launcher = launcher;
    this.prefix = prefix;
    this.workingDirectory = workingDirectory;
    this.own = own;
    this.variables = Map.copyOf(variables);
  }

  /** Works in a test's temporary directory, with its state in a hidden one there, and no engine. */
  public static Ingot in(Path directory) {
    Path own = directory.toAbsolutePath().resolve(".ingot-rig");
    return new Ingot(
        directory,
        own,
        Map.of(
            "INGOT_HOME",
            own.resolve("home").toString(),
            "TMPDIR",
            own.resolve("tmp").toString(),
            "INGOT_ENGINE",
            "none",
            // Keeps Google's library from asking a metadata server for a login.
            "NO_GCE_CHECK",
            "true"),
        List.of(),
        LAUNCHER);
  }

  public Ingot on(EngineRig engine) {
    Ingot there = with(engine.environment());
    return engine.prefix().isEmpty()
        ? there
        : there.through(engine.prefix()).installedAt(engine.launcher());
  }

  public Ingot with(String variable, String value) {
    return with(Map.of(variable, value));
  }

  public Ingot with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(more);
    return new Ingot(workingDirectory, own, all, prefix, launcher);
  }

  /** The same user, in another working directory. */
  public Ingot from(Path directory) {
    return new Ingot(directory, own, variables, prefix, launcher);
  }

  /** The same, started through another command, such as one that enters a namespace. */
  public Ingot through(List<String> command) {
    return new Ingot(workingDirectory, own, variables, command, launcher);
  }

  /** The same, from a release instead of this checkout. */
  public Ingot installedAt(Path program) {
    return new Ingot(workingDirectory, own, variables, prefix, program);
  }

  public Path home() {
    return Path.of(variables.get("INGOT_HOME"));
  }

  /** Empty after every run, or Ingot has left something behind. */
  public Path temporaryDirectory() {
    return Path.of(variables.get("TMPDIR"));
  }

  public Result run(String... arguments) {
    try (Running running = start(arguments)) {
      return running.await();
    }
  }

  public Running start(String... arguments) {
    // A shell's background jobs ignore SIGINT, and so would Ingot in a build that is one.
    List<String> command = new ArrayList<>(prefix);
    command.addAll(List.of("env", "--default-signal", launcher.toString()));
    command.addAll(List.of(arguments));
    try {
      Files.createDirectories(own);
      Files.createDirectories(temporaryDirectory());
      Path stdout = Files.createTempFile(own, "stdout", "");
      Path stderr = Files.createTempFile(own, "stderr", "");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(workingDirectory.toFile())
              .redirectInput(new File("/dev/null"))
              .redirectOutput(stdout.toFile())
              .redirectError(stderr.toFile());
      builder.environment().clear();
      builder.environment().putAll(Shell.variables());
      builder.environment().putAll(variables);
      return new Running(builder.start(), stdout, stderr);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** How a run ended. */
  public record Result(int exitCode, String stdout, String stderr) {
    /** Asserts the exit code, and shows all output if it is another. */
    public Result expect(int expected) {
      assertThat(exitCode).as("exit code after:%n%s%s", stdout, stderr).isEqualTo(expected);
      return this;
    }

    /** The one line that a successful {@code build} or {@code publish} prints. */
    public String reference() {
      assertThat(expect(0).stdout).hasLineCount(1);
      return stdout.strip();
    }
  }

  /** A run under way. Closing it ends it. */
  public record Running(Process process, Path stdoutFile, Path stderrFile)
      implements AutoCloseable {
    public void awaitStderr(String text) {
      Await.until(text, () -> !process.isAlive() || read(stderrFile).contains(text));
      assertThat(read(stderrFile)).contains(text);
    }

    /** Sends a signal by its name, such as INT, TERM or KILL. */
    public void signal(String name) {
      Shell.output("sh", "-c", "kill -s " + name + " " + process.pid());
    }

    public Result await() {
      assertThat(ended(15)).as("Ingot ended; so far it said:%n%s", read(stderrFile)).isTrue();
      return new Result(process.exitValue(), read(stdoutFile), read(stderrFile));
    }

    @Override
    public void close() {
      process.destroy();
      if (!ended(1)) {
        process.destroyForcibly();
      }
    }

    private boolean ended(int minutes) {
      try {
        return process.waitFor(minutes, MINUTES);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      }
    }

    private static String read(Path file) {
      try {
        return new String(Files.readAllBytes(file), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
