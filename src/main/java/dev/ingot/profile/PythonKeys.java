package dev.ingot.profile;

import dev.ingot.check.general.PythonCheck;
import dev.ingot.check.inventory.Requirement;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Values;
import java.util.List;
import java.util.Optional;

/** The keys for the Python environment. */
final class PythonKeys {
  static final Key<List<Located<Requirement>>> PIP =
      Key.optional(
          "pip",
          Requirement.listOf(ScalarSchema.parsed(Requirement::parse).located()),
          "Python packages, resolved together into one environment on PATH.");
  private static final Key<String> INTERPRETER =
      Key.optional(
          "interpreter",
          PythonCheck.PROGRAM,
          "The interpreter, such as python3.12. It is installed if missing. Default: python3.");
  private static final Key<Boolean> BASE_PACKAGES =
      Key.optional(
          "basePackages",
          ScalarSchema.FLAG,
          "If true, the interpreter's own packages can be imported too.");
  static final Key<Values> PYTHON =
      Key.optional(
          "python",
          RecordSchema.of(List.of(INTERPRETER, BASE_PACKAGES), values -> values),
          "Settings of the Python environment that pip installs into.");

  private PythonKeys() {}

  static Python read(Values profile) {
    Values python = new Values(profile.mapping().section(PYTHON.name()));
    return new Python(
        profile.list(PIP),
        python.get(INTERPRETER).orElse("python3"),
        python.get(BASE_PACKAGES).orElse(false));
  }

  static void validate(Mapping profile, Problems problems) {
    if (isUsed(profile)) {
      return;
    }
    for (Node path : profile.items(SettingsKeys.LIBRARY_PATHS.name())) {
      if (path instanceof Scalar scalar && !scalar.text().startsWith("/")) {
        problems.add(
            path.location(),
            "libraryPaths: a relative path refers to a pip package, but the profile has no \"pip\"");
      }
    }
  }

  /** For bootc this is an absolute path, because not every shell on a host has the image's PATH. */
  static Optional<Node> interpreterToCheck(Mapping profile) {
    return isUsed(profile) && BootKeys.kind(profile).isPresent()
        ? Optional.of(new Scalar(Python.BIN + "/python3", profile.location()))
        : Optional.empty();
  }

  private static boolean isUsed(Mapping profile) {
    return !profile.items(PIP.name()).isEmpty();
  }
}
