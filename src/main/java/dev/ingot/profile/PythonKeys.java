package dev.ingot.profile;

import dev.ingot.check.general.PythonCheck;
import dev.ingot.check.inventory.Requirement;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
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
          "Such as python3.12. python3 by default. Installed if need be.");
  private static final Key<Boolean> BASE_PACKAGES =
      Key.optional(
          "basePackages",
          ScalarSchema.FLAG,
          "With true, the interpreter's own packages are seen too.");
  static final Key<Values> PYTHON =
      Key.optional(
          "python",
          RecordSchema.of(List.of(INTERPRETER, BASE_PACKAGES), values -> values),
          "How the environment for pip is made.");

  private PythonKeys() {}

  static Python read(Values profile) {
    Optional<Values> python = profile.get(PYTHON);
    return new Python(
        profile.list(PIP),
        python.flatMap(values -> values.get(INTERPRETER)).orElse("python3"),
        python.flatMap(values -> values.get(BASE_PACKAGES)).orElse(false));
  }

  static void validate(Mapping profile, Problems problems) {
    if (isUsed(profile)) {
      return;
    }
    for (Node path : items(profile, SettingsKeys.LIBRARY_PATHS)) {
      if (path instanceof Scalar scalar && !scalar.text().startsWith("/")) {
        problems.add(
            path.location(),
            "libraryPaths: a directory that does not start with / lies in a wheel, but there is no \"pip\"");
      }
    }
  }

  /**
   * Where the check finds the environment. Not every shell on a booted host has the image's PATH.
   */
  static Optional<Node> interpreterToCheck(Mapping profile) {
    return isUsed(profile) && profile.text("kind").equals(Optional.of("bootc"))
        ? Optional.of(new Scalar(Python.PROGRAMS + "/python3", profile.location()))
        : Optional.empty();
  }

  private static boolean isUsed(Mapping profile) {
    return !items(profile, PIP).isEmpty();
  }

  private static List<Node> items(Mapping profile, Key<?> key) {
    return profile.get(key.name()).map(ListSchema::items).orElse(List.of());
  }
}
