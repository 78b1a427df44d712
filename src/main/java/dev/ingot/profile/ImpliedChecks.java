package dev.ingot.profile;

import dev.ingot.check.CheckDefinition;
import dev.ingot.check.CheckType;
import dev.ingot.check.boot.BootcCheck;
import dev.ingot.check.boot.KernelArgsCheck;
import dev.ingot.check.boot.LoadedCheck;
import dev.ingot.check.boot.ModulesCheck;
import dev.ingot.check.boot.UnitsCheck;
import dev.ingot.check.general.PackagesCheck;
import dev.ingot.check.general.PythonCheck;
import dev.ingot.check.general.TrustCheck;
import dev.ingot.check.policy.Policy;
import dev.ingot.check.policy.PolicyCheck;
import dev.ingot.check.suite.Suite;
import dev.ingot.check.vendor.DevicesCheck;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.VariantSchema;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a profile declares is checked without being asked for, under the check type's name. */
final class ImpliedChecks {
  /**
   * A type of check that a section of the profile implies.
   *
   * @param defaults from the profile, for any check of the type that leaves the key out
   */
  private record Implication(
      CheckType type,
      Function<Mapping, Optional<Node>> section,
      Map<Key<?>, Function<Mapping, Optional<Node>>> defaults) {
    Implication(
        CheckType type, Key<?> section, Map<Key<?>, Function<Mapping, Optional<Node>>> defaults) {
      this(type, at(section), defaults);
    }
  }

  /** Cards go on starting after the boot has ended. */
  private static final Duration CARDS_START = Duration.ofMinutes(3);

  private static final List<Implication> ALL =
      List.of(
          new Implication(
              BootcCheck.TYPE, BootKeys::kind, Map.of(BootcCheck.UNITS, at(BootKeys.UNITS))),
          new Implication(
              ModulesCheck.TYPE,
              BootKeys.firstOf(BootKeys.LOAD, BootKeys.DKMS),
              Map.of(
                  ModulesCheck.NAMES,
                  at(BootKeys.KERNEL, BootKeys.LOAD),
                  ModulesCheck.DKMS,
                  at(BootKeys.KERNEL, BootKeys.DKMS))),
          // It waits for the boot to end, so it goes ahead of the other checks of a running system.
          new Implication(
              UnitsCheck.TYPE,
              BootKeys::kind,
              Map.of(
                  UnitsCheck.NAMES,
                  at(BootKeys.UNITS),
                  CheckDefinition.TIMEOUT,
                  whenBootable(UnitsCheck.USUAL_LIMIT))),
          new Implication(
              LoadedCheck.TYPE,
              BootKeys.firstOf(BootKeys.LOAD, BootKeys.BLOCK),
              Map.of(
                  LoadedCheck.NAMES,
                  at(BootKeys.KERNEL, BootKeys.LOAD),
                  LoadedCheck.BLOCKED,
                  at(BootKeys.KERNEL, BootKeys.BLOCK))),
          new Implication(
              KernelArgsCheck.TYPE,
              at(BootKeys.KERNEL, BootKeys.ARGS),
              Map.of(KernelArgsCheck.ARGS, at(BootKeys.KERNEL, BootKeys.ARGS))),
          new Implication(
              DevicesCheck.TYPE,
              Suite.ACCELERATOR,
              Map.of(CheckDefinition.WAIT, whenBootable(CARDS_START))),
          new Implication(
              PackagesCheck.TYPE,
              FoundationKeys.PACKAGES,
              Map.of(
                  PackagesCheck.NAMES, at(FoundationKeys.PACKAGES),
                  PackagesCheck.MANAGER, at(BaseKeys.BASE, BaseKeys.PACKAGE_MANAGER))),
          new Implication(
              PythonCheck.TYPE,
              PythonKeys.PIP,
              Map.of(
                  PythonCheck.REQUIREMENTS,
                  at(PythonKeys.PIP),
                  PythonCheck.INTERPRETER,
                  PythonKeys::interpreterToCheck)),
          new Implication(
              TrustCheck.TYPE,
              TrustKeys::files,
              Map.of(TrustCheck.FINGERPRINTS, TrustKeys::fingerprints)),
          new Implication(
              PolicyCheck.TYPE,
              Policy.KEY,
              Policy.SCHEMA.keys().stream()
                  .collect(Collectors.toMap(key -> key, key -> at(Policy.KEY, key)))));

  private static final String TYPE = VariantSchema.TYPE.name();

  private ImpliedChecks() {}

  /** Adds the implied checks ahead of those that are written, which may adjust or remove them. */
  static Mapping addTo(Mapping profile) {
    String key = Suite.CHECKS.name();
    Node written = profile.get(key).orElse(Mapping.empty(profile.location()));
    Mapping implied = Mapping.empty(profile.location());
    for (Implication implication : ALL) {
      Optional<Node> section = implication.section().apply(profile);
      if (section.isPresent() && !ListSchema.items(section.get()).isEmpty()) {
        String name = implication.type().name();
        implied = implied.with(name, Mapping.empty(section.get().location()).with(TYPE, name));
      }
    }
    if (!(Suite.CHECKS.schema().merge(implied, written) instanceof Mapping checks)) {
      return profile;
    }
    Map<String, Entry> completed = new LinkedHashMap<>(checks.entries());
    completed.replaceAll(
        (id, entry) -> new Entry(entry.key(), withDefaults(entry.value(), profile)));
    return completed.isEmpty()
        ? profile
        : profile.with(key, new Mapping(completed, checks.location()));
  }

  private static Node withDefaults(Node written, Mapping profile) {
    if (!(written instanceof Mapping check)) {
      return written;
    }
    Mapping completed = check;
    for (Implication implication : ALL) {
      if (check.text(TYPE).equals(Optional.of(implication.type().name()))) {
        for (var setting : implication.defaults().entrySet()) {
          Optional<Node> value = setting.getValue().apply(profile);
          if (value.isPresent() && check.get(setting.getKey().name()).isEmpty()) {
            completed = completed.with(setting.getKey().name(), value.get());
          }
        }
      }
    }
    return completed;
  }

  private static Function<Mapping, Optional<Node>> whenBootable(Duration time) {
    return profile ->
        BootKeys.kind(profile).map(kind -> new Scalar(time.toMinutes() + "m", kind.location()));
  }

  private static Function<Mapping, Optional<Node>> at(Key<?> key) {
    return profile -> profile.get(key.name());
  }

  private static Function<Mapping, Optional<Node>> at(Key<?> section, Key<?> key) {
    return profile -> profile.section(section.name()).get(key.name());
  }
}
