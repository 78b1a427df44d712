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
            "packages: " + Step.summary(String.join(", ", specs)),
            packages.get(0).location(),
            Step.Run.script(script(manager(profile)), "install").withArguments(specs)));
  }

  private static Step repository(PackageManager manager, Repository repository, SigningKeys keys) {
    Map<String, Step.Input> inputs = new HashMap<>();
    for (Located<Repository.SigningKey> key : repository.keys()) {
      String name = "key-" + (inputs.size() + 1);
      inputs.put(name, keys.input(key, "keys/" + repository.name() + "/" + name));
    }
    Step.Run run =
        Step.Run.script(
            script(manager),
            "repository",
            repository.name(),
            repository.url(),
            repository.priority().map(String::valueOf).orElse(""),
            repository.suite().orElse(""),
            String.join(" ", repository.components()));
    return new Step(
        "repository " + repository.name(), repository.location(), run.withInputs(inputs));
  }

  static String script(PackageManager manager) {
    return Text.enumName(manager) + ".sh";
  }

  private static PackageManager manager(Profile profile) {
    return profile.base().packageManager().orElseThrow();
  }
}
