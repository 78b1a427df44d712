package dev.ingot.builder.plan;

import dev.ingot.check.inventory.PackageManager;
import dev.ingot.check.inventory.PackageSpec;
import dev.ingot.profile.Profile;
import dev.ingot.profile.Repository;
import dev.ingot.system.Text;
import dev.ingot.yaml.Located;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The steps that use the package manager. Each manager's script takes the same arguments. */
final class PackageSteps {
  private PackageSteps() {}

  static List<Step> repositories(Profile profile, SigningKeys keys) {
    return profile.foundation().repositories().stream()
        .map(repository -> repository(manager(profile), repository, keys))
        .toList();
  }

  static List<Step> packages(Profile profile) {
    List<Located<PackageSpec>> packages = profile.foundation().packages();
    if (packages.isEmpty()) {
      return List.of();
    }
    List<String> specs = packages.stream().map(item -> item.value().toString()).toList();
    return List.of(
        new Step(
            "packages: " + StepNames.of(String.join(", ", specs)),
            packages.get(0).location(),
            script(manager(profile), "install", specs, Map.of())));
  }

  private static Step repository(PackageManager manager, Repository repository, SigningKeys keys) {
    Map<String, Step.Input> inputs = new HashMap<>();
    repository.keys().forEach(key -> inputs.put("key-" + (inputs.size() + 1), keys.input(key)));
    List<String> arguments =
        List.of(
            repository.name(),
            repository.url(),
            repository.priority().map(String::valueOf).orElse(""),
            repository.suite().orElse(""),
            String.join(" ", repository.components()));
    return new Step(
        "repository " + repository.name(),
        repository.location(),
        script(manager, "repository", arguments, inputs));
  }

  private static Step.Run script(
      PackageManager manager, String verb, List<String> arguments, Map<String, Step.Input> files) {
    return Step.Run.script(
            Text.enumName(manager) + ".sh",
            Stream.concat(Stream.of(verb), arguments.stream()).toList())
        .withInputs(files);
  }

  private static PackageManager manager(Profile profile) {
    return profile.base().packageManager().orElseThrow();
  }
}
