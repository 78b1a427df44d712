package dev.ingot.check.policy;

import dev.ingot.check.inventory.PathPattern;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Values;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/** An exception to a policy. It holds for one kind of thing, and the report shows its reason. */
record Allowance(Kind kind, String pattern, String reason) {

  enum Kind {
    PACKAGE,
    LICENSE,
    REPOSITORY,
    PATH
  }

  private static final Map<Kind, Key<String>> PATTERNS =
      new EnumMap<>(
          Map.of(
              Kind.PACKAGE,
                  Key.optional(
                      "package", Patterns.PACKAGE, "Packages to accept, under any licence."),
              Kind.LICENSE, Key.optional("license", Patterns.LICENSE, "Licences to accept."),
              Kind.REPOSITORY,
                  Key.optional("repository", Patterns.REPOSITORY, "Repositories to accept."),
              Kind.PATH,
                  Key.optional(
                      "path",
                      ScalarSchema.parsed(text -> PathPattern.SCHEMA.parse(text).text()),
                      "Paths to accept.")));

  private static final Key<String> REASON =
      Key.required("reason", ScalarSchema.TEXT, "Why this is acceptable. The report shows it.");

  static final RecordSchema<Allowance> SCHEMA =
      RecordSchema.of(
              Stream.<Key<?>>concat(PATTERNS.values().stream(), Stream.of(REASON)).toList(),
              Allowance::read)
          .choosingOneOf(PATTERNS.values().toArray(Key<?>[]::new));

  private static Allowance read(Values values) {
    return PATTERNS.entrySet().stream()
        .flatMap(
            choice ->
                values.get(choice.getValue()).stream()
                    .map(
                        pattern -> new Allowance(choice.getKey(), pattern, values.require(REASON))))
        .findFirst()
        .orElseThrow();
  }
}
