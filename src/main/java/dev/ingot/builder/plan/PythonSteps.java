package dev.ingot.builder.plan;

import dev.ingot.check.inventory.PackageManager;
import dev.ingot.profile.Profile;
import dev.ingot.profile.Python;
import dev.ingot.system.Text;
import dev.ingot.yaml.SourceLocation;
import java.util.List;
import java.util.stream.Stream;

/** The steps that make the Python environment, fill it, and put it on PATH. */
final class PythonSteps {
  private static final String SCRIPT = "python.sh";

  private PythonSteps() {}

  static List<Step> of(Profile profile) {
    Python python = profile.foundation().python();
    if (!python.isUsed()) {
      return List.of();
    }
    SourceLocation location = python.requirements().get(0).location();
    List<String> pins = python.requirements().stream().map(pin -> pin.value().text()).toList();
    List<String> managers =
        profile
            .base()
            .packageManager()
            .map(List::of)
            .orElse(List.of(PackageManager.values()))
            .stream()
            .map(manager -> Text.enumName(manager) + ".sh")
            .toList();
    List<String> choices =
        List.of(python.interpreter(), python.basePackages() ? "shared" : "alone");
    return List.of(
        new Step(
            "environment of " + python.interpreter(),
            location,
            script("create", choices, managers)),
        new Step(
            "pip: " + StepNames.of(String.join(", ", pins)),
            location,
            script("install", pins, List.of())),
        new Step("PATH", location, new Step.PutOnPath(Python.PROGRAMS)));
  }

  private static Step.Run script(String verb, List<String> arguments, List<String> helpers) {
    return Step.Run.script(
        SCRIPT,
        Stream.concat(Stream.of(verb, Python.HOME), arguments.stream()).toList(),
        helpers.toArray(String[]::new));
  }
}
