package dev.ingot.profile;

import dev.ingot.check.Kind;
import dev.ingot.check.boot.BootNames;
import dev.ingot.check.inventory.PackageSpec;
import dev.ingot.system.Text;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.MapSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys of a profile of kind bootc. */
final class BootKeys {
  private static final Key<List<Located<PackageSpec>>> PACKAGES =
      Key.optional(
          "packages",
          FoundationKeys.PACKAGE_LIST,
          "The kernel, systemd and dracut packages, for a base image that has no kernel.");
  static final Key<List<Located<PackageSpec>>> DKMS =
      Key.optional(
          "dkms",
          FoundationKeys.PACKAGE_LIST,
          "DKMS packages, whose modules are built for the image's kernel.");
  static final Key<List<String>> LOAD =
      Key.optional("load", BootNames.MODULES, "Modules to load at boot, in this order.");
  static final Key<List<String>> BLOCK =
      Key.optional(
          "block",
          BootNames.MODULES,
          "Modules that must not be loaded automatically for a device.");
  private static final Key<Map<String, String>> OPTIONS =
      Key.optional(
          "options",
          new MapSchema<>(
              BootNames.MODULE,
              ScalarSchema.matching(
                  "[^\\s\\p{Cc}][^\\p{Cc}]*(?<!\\\\)",
                  "options on one line, such as \"debug=1 mode=2\"")),
          "Module options, by module name.");
  static final Key<List<String>> ARGS =
      Key.optional("args", BootNames.KERNEL_ARGUMENTS, "Kernel arguments.");

  static final Key<Values> KERNEL =
      Key.optional(
          "kernel",
          RecordSchema.of(List.of(PACKAGES, DKMS, LOAD, BLOCK, OPTIONS, ARGS), values -> values),
          "Modules and arguments of the image's kernel. For kind: bootc.");
  static final Key<List<String>> UNITS =
      Key.optional("units", BootNames.UNITS, "The systemd units to enable. For kind: bootc.");

  static final List<Key<?>> ALL = List.of(KERNEL, UNITS);

  private static final List<String> IGNORED_AT_BOOT = List.of("user", "workdir", "entrypoint");

  private BootKeys() {}

  static Optional<Boot> read(Values profile) {
    Values kernel = new Values(profile.mapping().section(KERNEL.name()));
    return kind(profile.mapping())
        .map(
            kind ->
                new Boot(
                    kernel.list(PACKAGES),
                    kernel.list(DKMS),
                    kernel.list(LOAD),
                    kernel.list(BLOCK),
                    kernel.map(OPTIONS),
                    kernel.list(ARGS),
                    profile.list(UNITS),
                    kind.location()));
  }

  /** The {@code kind} node, if its value is bootc. */
  static Optional<Node> kind(Mapping profile) {
    return profile
        .get("kind")
        .filter(
            kind -> kind instanceof Scalar value && value.text().equals(Text.enumName(Kind.BOOTC)));
  }

  /** Finds the first item in either of two lists under {@code kernel}. */
  static Function<Mapping, Optional<Node>> firstOf(Key<?> first, Key<?> second) {
    return profile ->
        items(profile, first).findFirst().or(() -> items(profile, second).findFirst());
  }

  static void validate(Mapping profile, Problems problems) {
    if (kind(profile).isEmpty()) {
      reject(
          profile,
          ALL.stream().map(Key::name).toList(),
          "\"%s\" needs \"kind: bootc\", as a container does not boot",
          problems);
      return;
    }
    reject(
        profile,
        IGNORED_AT_BOOT,
        "a booted machine ignores \"%s\", so a bootc profile cannot have it. Start programs with \"units\"",
        problems);
    Set<String> loaded = items(profile, LOAD).map(BootKeys::moduleName).collect(Collectors.toSet());
    items(profile, BLOCK)
        .filter(module -> loaded.contains(moduleName(module)))
        .forEach(
            module ->
                problems.add(
                    module.location(),
                    moduleName(module) + " is under both \"load\" and \"block\""));
    if (profile.section(BaseKeys.BASE.name()).get(BaseKeys.PACKAGE_MANAGER.name()).isEmpty()
        && profile.get(BaseKeys.BASE.name()).orElse(null) instanceof Mapping) {
      firstOf(PACKAGES, DKMS)
          .apply(profile)
          .ifPresent(
              item ->
                  problems.add(
                      item.location(),
                      "base needs \"packageManager\", apt or dnf, to install this"));
    }
  }

  private static void reject(Mapping profile, List<String> keys, String why, Problems problems) {
    profile
        .filterKeys(keys::contains)
        .entries()
        .forEach((name, entry) -> problems.add(entry.key().location(), why.formatted(name)));
  }

  private static Stream<Node> items(Mapping profile, Key<?> key) {
    return profile.section(KERNEL.name()).items(key.name()).stream();
  }

  private static String moduleName(Node item) {
    return item instanceof Scalar name ? name.text() : "";
  }
}
