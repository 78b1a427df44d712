package dev.ingot.cli.options;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** {@code --set}, for each command that reads a profile. */
public final class VariableOptions {
  @Option(
      names = "--set",
      paramLabel = "VAR=VALUE",
      description = "Override one of the profile's variables.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  public Map<String, String> overrides() {
    return overrides;
  }
}
