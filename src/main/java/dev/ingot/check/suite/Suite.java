package dev.ingot.check.suite;

import dev.ingot.check.Accelerator;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import dev.ingot.check.policy.Policy;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.MapSchema;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Values;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An image's checks, and what they must prove before it is published.
 *
 * @param required always holds the image stage
 */
public record Suite(
    Kind kind,
    Optional<Accelerator> accelerator,
    Map<String, CheckDefinition> checks,
    Set<Stage> required) {
  private static final int MAX_CHECKS = 1000;

  private static final Key<Kind> KIND =
      Key.optional("kind", ScalarSchema.oneOf(Kind.class), "How the image is used.");
  public static final Key<Accelerator> ACCELERATOR =
      Key.optional("accelerator", Accelerator.SCHEMA, "The cards that the image is for.");
  public static final Key<Map<String, CheckDefinition>> CHECKS =
      Key.optional(
          "checks",
          new MapSchema<>(ScalarSchema.TEXT, CheckDefinition.schema(CheckTypes.ALL)),
          "What must hold of the image, by id.");
  private static final Key<List<Stage>> REQUIRE =
      Key.optional(
          "require",
          ListSchema.of(ScalarSchema.oneOf(Stage.class)).distinct(),
          "The stages to prove before publishing. image always is one.");
  private static final Key<List<Stage>> PUBLISH =
      Key.optional(
          "publish",
          RecordSchema.of(List.of(REQUIRE), values -> values.list(REQUIRE)),
          "What the gate asks for.");

  /** The part of a profile that travels with its image. */
  public static final RecordSchema<Suite> SCHEMA =
      RecordSchema.of(List.of(KIND, ACCELERATOR, CHECKS, Policy.KEY, PUBLISH), Suite::read)
          .where(Suite::validate);

  private static Suite read(Values values) {
    Set<Stage> required = EnumSet.of(Stage.IMAGE);
    required.addAll(values.list(PUBLISH));
    return new Suite(
        values.get(KIND).orElse(Kind.CONTAINER),
        values.get(ACCELERATOR),
        values.map(CHECKS),
        Collections.unmodifiableSet(required));
  }

  private static void validate(Mapping suite, Problems problems) {
    Mapping checks = suite.section(CHECKS.name());
    if (checks.entries().size() > MAX_CHECKS) {
      problems.add(checks.location(), "more than the limit of " + MAX_CHECKS + " checks");
    } else {
      Needs.validate(checks, problems);
    }
  }

  /** The checks that prove a stage. A stage that has none cannot be proven. */
  public List<String> proofOf(Stage stage) {
    return checks.entrySet().stream()
        .filter(check -> check.getValue().stage() == stage && check.getValue().countsForGate())
        .map(Map.Entry::getKey)
        .toList();
  }
}
