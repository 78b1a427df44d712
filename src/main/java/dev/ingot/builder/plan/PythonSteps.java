package dev.ingot.builder.plan;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.inventory.Requirement;
import dev.ingot.profile.Profile;
import dev.ingot.profile.Python;
import dev.ingot.profile.pip.RequirementsFile;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The steps that create the Python environment, install into it, and put it on PATH. */
final class PythonSteps {
  private static final String SCRIPT = "python.sh";

  private PythonSteps() {}

  static List<Step> of(Profile profile) {
    Python python = profile.foundation().python();
    if (!python.isUsed()) {
      return List.of();
    }
    SourceLocation location =
        python.requirements().isEmpty()
            ? python.files().get(0).location()
            : python.requirements().get(0).location();
    String isolation = python.basePackages() ? "shared" : "alone";
    List<Step> steps = new ArrayList<>();
    steps.add(
        new Step(
            "virtual environment for " + python.interpreter(),
            location,
            Step.Run.script(SCRIPT, "create", Python.HOME, python.interpreter(), isolation)
                .withScripts(PackageSteps.possibleScripts(profile))));
    // pip cannot mix requirements with and without hashes. It checks no hash of what is installed.
    steps.addAll(install("hashed", files(python, true), List.of()));
    steps.addAll(install("plain", files(python, false), python.requirements()));
    steps.add(new Step("PATH", location, new Step.PutOnPath(Python.BIN)));
    return steps;
  }

  private static List<Located<RequirementsFile>> files(Python python, boolean hashed) {
    return python.files().stream().filter(file -> file.value().hasHashes() == hashed).toList();
  }

  private static List<Step> install(
      String group, List<Located<RequirementsFile>> files, List<Located<Requirement>> items) {
    if (files.isEmpty() && items.isEmpty()) {
      return List.of();
    }
    List<String> pins = items.stream().map(pin -> pin.value().text()).toList();
    Step.Run run =
        files.isEmpty()
            ? Step.Run.script(SCRIPT)
            : Step.Run.script(SCRIPT)
                .withInputs(input(group, "requirements.txt", files, RequirementsFile::lines))
                .withInputs(input(group, "constraints.txt", files, RequirementsFile::constraints));
    String names =
        Stream.concat(files.stream().map(file -> "-r " + file.value().name()), pins.stream())
            .collect(joining(", "));
    return List.of(
        new Step(
            "pip: " + Step.summary(names),
            (files.isEmpty() ? items : files).get(0).location(),
            run.withArguments(List.of("install", Python.HOME)).withArguments(pins)));
  }

  private static Map<String, Step.Input> input(
      String group,
      String name,
      List<Located<RequirementsFile>> files,
      Function<RequirementsFile, List<String>> lines) {
    String text =
        files.stream()
            .flatMap(file -> lines.apply(file.value()).stream())
            .collect(joining("\n", "", "\n"));
    return Map.of(name, Step.Bytes.of("pip/" + group + "/" + name, text));
  }
}
