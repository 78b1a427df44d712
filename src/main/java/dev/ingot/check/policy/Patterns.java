package dev.ingot.check.policy;

import dev.ingot.check.inventory.PathPattern;
import dev.ingot.system.Failure;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Spelling;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The syntax of a policy's patterns. A pattern that can never match is rejected, because a deny
 * rule with it would pass every image.
 */
final class Patterns {
  static final ScalarSchema<String> PACKAGE =
      ScalarSchema.matching(
          "(?!\\.\\*)[\\w*+.-]+", "one package's name, with no version and no wildcard but *");

  static final ScalarSchema<String> REPOSITORY =
      ScalarSchema.matching(
          // Only an IPv6 address has brackets.
          "(?!\\^|\\.\\*|.*\\[(?!\\p{XDigit}*:[\\p{XDigit}:.*]+]))[^\\s,|?\\\\]+(?<!\\$)",
          "one repository's address or name, with no wildcard but *");

  static final ScalarSchema<String> LICENSE =
      ScalarSchema.parsed(
          text -> {
            if (!LicenseExpression.isOneName(ScalarSchema.TEXT.parse(text))) {
              throw Failure.input(
                  "expected one licence, with no wildcard but *, not \"%s\"".formatted(text));
            }
            return text;
          });

  /** Only deny rules are checked for typos. A misspelt allowance is harmless, and is reported. */
  static final ScalarSchema<String> DENIED_LICENSE =
      ScalarSchema.parsed(
          text -> {
            Optional<String> meant = LicenseTypos.correction(LICENSE.parse(text));
            if (meant.isPresent()) {
              throw Failure.input(
                  "unknown licence \"%s\"%s If not, write \"*%s\""
                      .formatted(text, Spelling.suggest(meant.get()), text));
            }
            return text;
          });

  static final ScalarSchema<String> ALLOWED_PATH =
      ScalarSchema.parsed(text -> PathPattern.SCHEMA.parse(text).text());

  private static final Pattern UNSUPPORTED_SYNTAX =
      Pattern.compile("[?|\\\\]|\\[.+]|\\{.*,.*}|[, ]/|\\$$");

  static final ScalarSchema<PathPattern> DENIED_PATH =
      ScalarSchema.parsed(
          text -> {
            if (UNSUPPORTED_SYNTAX.matcher(text).find()) {
              throw Failure.input(
                  "expected one path, with no wildcard but * and **, not \"%s\"".formatted(text));
            }
            return PathPattern.SCHEMA.parse(text);
          });

  private Patterns() {}
}
