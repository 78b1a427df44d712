package dev.ingot.verify;

import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Redactor;
import dev.ingot.system.Sh;
import dev.ingot.verify.probe.Shell;
import dev.ingot.yaml.Scalars;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/**
 * The values of {@code --env} and {@code --mount}, for hardware checks. An image's label cannot
 * request either.
 */
public record HardwareInputs(Map<String, String> variables, List<Mount> mounts) {

  public static final HardwareInputs NONE = new HardwareInputs(Map.of(), List.of());

  /** A directory or file of the machine that is mounted into the container. */
  public record Mount(String source, String destination, boolean readOnly) {
    public static Mount parse(String text) {
      Matcher parts =
          Scalars.matching(
              text, "([^:]+):(/[^:]*)(?::(ro|rw))?", "SRC:DST or SRC:DST:ro, with DST from /");
      Path source = Path.of(parts.group(1)).toAbsolutePath();
      return new Mount(source.toString(), parts.group(2), "ro".equals(parts.group(3)));
    }

    String option() {
      return "--volume=" + source + ":" + destination + (readOnly ? ":ro" : "");
    }
  }

  /** Takes the values of {@code names} from the environment, where ps does not show them. */
  public static HardwareInputs of(List<String> names, List<Mount> mounts, Environment environment) {
    Map<String, String> variables = new HashMap<>();
    for (String name : names) {
      if (name.contains("=")) {
        throw Failure.input(
            "--env takes a name alone. Export the value, so that ps cannot show it");
      }
      if (!name.matches(Sh.NAME)) {
        throw Failure.input("--env: \"%s\" is not the name of a variable".formatted(name));
      }
      variables.put(
          name,
          environment
              .get(name)
              .orElseThrow(() -> Failure.input("--env " + name + ": the variable is not set")));
    }
    return new HardwareInputs(variables, mounts);
  }

  /** The same shell with the variables. They are sent with the script, never as arguments. */
  Shell withVariables(Shell shell) {
    return variables.isEmpty()
        ? shell
        : shell.withPrefix(
            Sh.assignments(variables) + "export " + Sh.join(variables.keySet()) + "\n");
  }

  Redactor redactor() {
    return new Redactor(variables.values());
  }

  /** Omits the values, which may be secrets. */
  @Override
  public String toString() {
    return "variables " + variables.keySet() + ", mounts " + mounts;
  }
}
