package dev.ingot.profile;

import dev.ingot.check.suite.AcceleratorDefaults;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.Values;
import dev.ingot.yaml.YamlWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Loads a profile: merges in its ancestors, substitutes variables, and reports every error. */
public final class ProfileLoader {
  private final ShippedProfiles shipped = new ShippedProfiles();
  private final Consumer<String> warnings;

  public ProfileLoader(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  /**
   * Reads a shipped profile or a file.
   *
   * @param overrides values for its variables
   */
  public Profile load(String profile, Map<String, String> overrides) {
    return ProfileSchema.SCHEMA.read(resolve(profile, overrides));
  }

  /** The checks that an image built from this profile would have. */
  public ChecksLabel checks(String profile, Map<String, String> overrides) {
    return ChecksLabel.read(load(profile, overrides).checksLabel(), profile);
  }

  /** The resolved profile, as self-contained YAML. */
  public String show(String profile, Map<String, String> overrides) {
    return YamlWriter.write(Variables.escape(resolve(profile, overrides)));
  }

  private Node resolve(String profile, Map<String, String> overrides) {
    Problems problems = new Problems();
    List<Mapping> files = InheritanceResolver.read(profile, shipped, warnings, problems);
    Variables variables = new Variables(files, overrides, problems);
    String vars = Variables.KEY.name();
    Mapping values = variables.all();
    Mapping merged = Mapping.empty(files.get(0).location());
    for (Mapping file : files) {
      Node substituted = variables.substitute(file.filterKeys(key -> !key.equals(vars)));
      merged = (Mapping) ProfileSchema.SCHEMA.merge(merged, substituted);
    }
    if (!values.entries().isEmpty()) {
      merged = merged.with(vars, values);
    }
    Mapping completed = AcceleratorDefaults.addTo(ImpliedChecks.addTo(merged));
    Node resolved = ProfileSchema.SCHEMA.validate(completed, "a profile", problems);
    problems.throwIfAny();
    // The output of "show" has no ancestors, and its variables are all unused: do not warn there.
    if (files.size() > 1) {
      variables.warnAboutUnused(files.get(files.size() - 1), warnings);
    }
    TrustKeys.warn(new Values((Mapping) resolved), warnings);
    ImpliedChecks.warnAboutReplaced(merged, warnings);
    RunSlips.warn((Mapping) resolved, problems, warnings);
    return resolved;
  }
}
