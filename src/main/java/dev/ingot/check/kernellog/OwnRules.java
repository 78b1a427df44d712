package dev.ingot.check.kernellog;

import dev.ingot.check.BoundedRegex;
import dev.ingot.check.Status;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Values;
import java.util.List;
import java.util.Optional;

/** A profile's rules. They come before the shipped ones, and so can silence or regrade a line. */
record OwnRules(
    List<BoundedRegex> ignored, List<BoundedRegex> faults, List<BoundedRegex> warnings) {
  static final Key<List<BoundedRegex>> IGNORE =
      key("ignore", "Regular expressions for lines to pass over.");
  static final Key<List<BoundedRegex>> FAIL =
      key("fail", "Regular expressions for lines that fail the check.");
  static final Key<List<BoundedRegex>> WARN =
      key("warn", "Regular expressions for lines that only warn.");

  static OwnRules read(Values values) {
    return new OwnRules(values.list(IGNORE), values.list(FAIL), values.list(WARN));
  }

  boolean ignores(String line) {
    return firstIn(line, ignored).isPresent();
  }

  Optional<RuleMatch> match(String line) {
    return firstIn(line, faults)
        .map(expression -> match(Status.FAIL, expression, line))
        .or(() -> firstIn(line, warnings).map(expression -> match(Status.WARN, expression, line)));
  }

  private static Optional<BoundedRegex> firstIn(String line, List<BoundedRegex> expressions) {
    for (BoundedRegex expression : expressions) {
      if (expression.firstLineIn(line).isPresent()) {
        return Optional.of(expression);
      }
    }
    return Optional.empty();
  }

  private static RuleMatch match(Status status, BoundedRegex expression, String line) {
    String summary = "a line matches " + expression;
    String remedy = "The profile lists it under \"%s\".".formatted(status);
    return new RuleMatch(
        new Rule(status, Rule.Cause.HARDWARE, false, summary, remedy, List.of()), 0, summary, line);
  }

  private static Key<List<BoundedRegex>> key(String name, String description) {
    return Key.optional(name, ListSchema.of(BoundedRegex.SCHEMA).distinct(), description);
  }
}
