package dev.ingot.system;

import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A program to run. It inherits Ingot's environment, but not its standard input.
 *
 * @param variables added to the environment. Secrets go here, never into {@code arguments}
 * @param timeout applies to {@link Processes#run} and {@link Processes#follow}
 */
public record Command(
    List<String> arguments,
    Map<String, String> variables,
    Supplier<InputStream> input,
    Duration timeout) {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);

  public Command {
    arguments = List.copyOf(arguments);
    variables = Map.copyOf(variables);
  }

  public static Command of(String... arguments) {
    return of(List.of(arguments));
  }

  public static Command of(List<String> arguments) {
    return new Command(arguments, Map.of(), InputStream::nullInputStream, DEFAULT_TIMEOUT);
  }

  public Command with(String... more) {
    return with(List.of(more));
  }

  public Command with(List<String> more) {
    List<String> all = new ArrayList<>(arguments);
    all.addAll(more);
    return new Command(all, variables, input, timeout);
  }

  public Command withVariables(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(more);
    return new Command(arguments, all, input, timeout);
  }

  public Command withInput(Supplier<InputStream> source) {
    return new Command(arguments, variables, source, timeout);
  }

  public Command withTimeout(Duration limit) {
    return new Command(arguments, variables, input, limit);
  }

  public String program() {
    return arguments.get(0);
  }

  @Override
  public String toString() {
    return Sh.join(arguments);
  }
}
