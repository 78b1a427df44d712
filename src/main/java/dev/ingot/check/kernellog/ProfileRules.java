package dev.ingot.check.kernellog;

import dev.ingot.check.Keys;
import dev.ingot.check.Status;
import dev.ingot.check.general.BoundedRegex;
import dev.ingot.yaml.ListSchema;
import java.util.List;
import java.util.Optional;

/**
 * A profile's rules. They precede the built-in ones, so they can ignore a line or change its
 * status.
 */
record ProfileRules(
    List<BoundedRegex> ignored, List<BoundedRegex> faults, List<BoundedRegex> warnings) {
  private static final ListSchema<BoundedRegex> REGEXES =
      ListSchema.of(BoundedRegex.SCHEMA).distinct();

  static final Keys<ProfileRules> KEYS =
      Keys.of(
          ProfileRules::new,
          Keys.list("ignore", REGEXES, "Regular expressions for lines to ignore."),
          Keys.list("fail", REGEXES, "Regular expressions for lines that fail the check."),
          Keys.list("warn", REGEXES, "Regular expressions for lines that only warn."));

  boolean ignores(String line) {
    return firstIn(line, ignored).isPresent();
  }

  Optional<Rule.Match> match(String line) {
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

  private static Rule.Match match(Status status, BoundedRegex expression, String line) {
    String summary = "a line matches " + expression;
    String remedy = "The profile lists it under \"%s\".".formatted(status);
    return new Rule.Match(
        new Rule(status, Rule.Cause.HARDWARE, false, summary, remedy, List.of()), 0, summary, line);
  }
}
