package dev.ingot.system;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The variables that Ingot was started with, and the directories that they configure. */
public record Environment(Map<String, String> variables) {
  public Environment {
    variables = Map.copyOf(variables);
  }

  /**
   * A variable's value. An empty one counts as unset, because CI systems pass unset ones that way.
   */
  public Optional<String> get(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  /** Finds a program on {@code PATH}. */
  public Optional<Path> which(String program) {
    return whichAll(program).stream().findFirst();
  }

  /** Every program of this name on {@code PATH}, in order. */
  public List<Path> whichAll(String program) {
    return Arrays.stream(get("PATH").orElse("").split(File.pathSeparator))
        .filter(directory -> !directory.isEmpty())
        .map(directory -> Path.of(directory, program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .toList();
  }

  public Path userHome() {
    return Path.of(get("HOME").orElseGet(() -> System.getProperty("user.home")));
  }

  /** Where the user's own settings of other programs are. */
  public Path configDirectory() {
    return get("XDG_CONFIG_HOME").map(Path::of).orElseGet(() -> userHome().resolve(".config"));
  }

  /** For data that can be recreated. */
  public Path cacheDirectory() {
    return ingotDirectory("cache", "XDG_CACHE_HOME", ".cache");
  }

  /** For data that cannot be recreated, such as results. */
  public Path stateDirectory() {
    return ingotDirectory("state", "XDG_STATE_HOME", ".local/state");
  }

  Path temporaryDirectory() {
    return Path.of(get("TMPDIR").orElse("/tmp")).toAbsolutePath();
  }

  private Path ingotDirectory(String name, String xdgVariable, String xdgDefault) {
    return get("INGOT_HOME")
        .map(home -> Path.of(home, name))
        .or(() -> get(xdgVariable).map(directory -> Path.of(directory, "ingot")))
        .orElseGet(() -> userHome().resolve(xdgDefault).resolve("ingot"))
        .toAbsolutePath();
  }

  @Override
  public String toString() {
    return "Environment" + variables.keySet(); // Values may be secrets.
  }
}
