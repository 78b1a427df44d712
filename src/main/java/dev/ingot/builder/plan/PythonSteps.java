package dev.ingot.builder.plan;

import dev.ingot.check.inventory.PackageManager;
import dev.ingot.profile.Profile;
import dev.ingot.profile.Python;
import dev.ingot.yaml.SourceLocation;
import java.util.List;

/** The steps that create the Python environment, install into it, and put it on PATH. */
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
            .map(PackageSteps::script)
            .toList();
    String isolation = python.basePackages() ? "shared" : "alone";
    return List.of(
        new Step(
            "virtual environment for " + python.interpreter(),
            location,
            Step.Run.script(SCRIPT, "create", Python.HOME, python.interpreter(), isolation)
                .withScripts(managers)),
        new Step(
            "pip: " + Step.summary(String.join(", ", pins)),
            location,
            Step.Run.script(SCRIPT, "install", Python.HOME).withArguments(pins)),
        new Step("PATH", location, new Step.PutOnPath(Python.BIN)));
  }
}
