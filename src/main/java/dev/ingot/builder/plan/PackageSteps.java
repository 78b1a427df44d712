package dev.ingot.builder.plan;

import dev.ingot.check.inventory.PackageManager;
import dev.ingot.check.inventory.PackageSpec;
import dev.ingot.profile.Profile;
import dev.ingot.profile.Repository;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import dev.ingot.yaml.Located;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
            "packages: " + Step.summary(String.join(", ", specs)),
            packages.get(0).location(),
            Step.Run.script(script(manager(profile)), "install").withArguments(specs)));
  }

  static List<Step> upgrade(Profile profile) {
    String kind = profile.boot().isPresent() ? "bootc" : "container";
    return profile.foundation().upgrade().stream()
        .map(at -> new Step("upgrade", at, basePackages(profile, "upgrade", kind)))
        .toList();
  }

  static List<Step> remove(Profile profile) {
    List<Located<String>> items = profile.foundation().remove();
    if (items.isEmpty()) {
      return List.of();
    }
    List<String> names = items.stream().map(Located::value).toList();
    String needed =
        Stream.concat(
                profile.foundation().packages().stream(),
                profile.boot().stream().flatMap(boot -> boot.kernelPackages().stream()))
            .map(item -> item.value().name())
            .collect(Collectors.joining(" "));
    return List.of(
        new Step(
            "remove: " + Step.summary(String.join(", ", names)),
            items.get(0).location(),
            basePackages(profile, "remove", needed).withArguments(names)));
  }

  private static Step.Run basePackages(Profile profile, String verb, String argument) {
    PackageManager manager = manager(profile);
    return Step.Run.script("base-packages.sh", verb, Text.enumName(manager), argument)
        .withScripts(List.of(script(manager)));
  }

  /** The script of the base's package manager, or all of them if the profile names none. */
  static List<String> possibleScripts(Profile profile) {
    return profile
        .base()
        .packageManager()
        .map(List::of)
        .orElse(List.of(PackageManager.values()))
        .stream()
        .map(PackageSteps::script)
        .toList();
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
    // Only a profile with no base passes validation without one.
    return profile
        .base()
        .packageManager()
        .orElseThrow(
            () ->
                Failure.input(
                    "%s: packages are installed before the Containerfile, so they need a base. Add base.from and base.packageManager, and start the Containerfile with FROM ${BASE}, or install them in it"
                        .formatted(
                            profile
                                .containerfile()
                                .map(it -> it.file().location().toString())
                                .orElse(profile.name()))));
  }
}
