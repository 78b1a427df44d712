package dev.ingot.check.policy;

import dev.ingot.check.inventory.LicenseName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what a package declares: an SPDX expression, Debian's or Fedora's older kind, or free text.
 */
final class LicenseExpression {

  private static final int MAX_DEPTH = 20;
  private static final Pattern OPERATOR =
      Pattern.compile("[(),;]|(?<![^\\s)])(?:and|or)(?![^\\s(])");
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[,;|^$?\\[\\\\]|\\s(?:and|or)\\s");
  private static final Pattern ONE_NAME = Pattern.compile("\\S+( with .*)?");

  private final List<String> tokens = new ArrayList<>();
  private final Predicate<LicenseName> denied;
  private int next;

  private LicenseExpression(String text, Predicate<LicenseName> denied) {
    this.denied = denied;
    Matcher operator = OPERATOR.matcher(text);
    int from = 0;
    while (operator.find()) {
      tokens.addAll(List.of(text.substring(from, operator.start()).strip(), operator.group()));
      from = operator.end();
    }
    tokens.add(text.substring(from).strip());
    tokens.removeIf(String::isEmpty);
  }

  /** Whether a policy's pattern is neither a list, nor an expression, nor a regular expression. */
  static boolean isOneName(String pattern) {
    return !NOT_IN_A_NAME.matcher(LicenseName.shortened(pattern)).find();
  }

  /**
   * Whether there is no way to take the package but under a licence that is denied.
   *
   * @param excused asked only about a licence that one of the patterns denies
   */
  static boolean isDenied(String declared, List<String> patterns, Predicate<LicenseName> excused) {
    Predicate<LicenseName> denied =
        name -> patterns.stream().anyMatch(name::mayMatch) && !excused.test(name);
    String text = LicenseName.shortened(declared);
    LicenseExpression terms = new LicenseExpression(text, denied);
    List<String> names =
        terms.tokens.stream().filter(token -> !OPERATOR.matcher(token).matches()).toList();
    if (terms.tokens.contains("or")
        && names.stream().allMatch(name -> ONE_NAME.matcher(name).matches())) {
      boolean bound = terms.list(0);
      if (terms.next == terms.tokens.size()) {
        return bound;
      }
    }
    // In prose, "or" need not offer a choice, so every licence that it names counts.
    List<LicenseName> parts = names.stream().map(LicenseName::of).toList();
    if (parts.stream().anyMatch(denied)) {
      return true;
    }
    // One name may hold a comma or "and". But GPL* means a part of "GPL-3 and MIT", not the whole.
    LicenseName whole = new LicenseName(Set.of(text), Set.of());
    return !terms.tokens.contains("or")
        && parts.size() > 1
        && patterns.stream()
            .filter(whole::matches)
            .anyMatch(pattern -> parts.stream().noneMatch(part -> part.mayMatch(pattern)))
        && !excused.test(whole);
  }

  /** Debian's comma binds more loosely than "or". */
  private boolean list(int depth) {
    boolean bound = choice(depth);
    while (take(",") || take(";")) {
      boolean unused = take("and");
      bound |= choice(depth);
    }
    return bound;
  }

  private boolean choice(int depth) {
    boolean bound = all(depth);
    while (take("or")) {
      bound &= all(depth);
    }
    return bound;
  }

  private boolean all(int depth) {
    boolean bound = one(depth);
    while (take("and")) {
      bound |= one(depth);
    }
    return bound;
  }

  private boolean one(int depth) {
    if (depth < MAX_DEPTH && take("(")) {
      boolean bound = list(depth + 1);
      return take(")") ? bound : malformed();
    }
    if (next >= tokens.size() || OPERATOR.matcher(tokens.get(next)).matches()) {
      return malformed();
    }
    return denied.test(LicenseName.of(tokens.get(next++)));
  }

  private boolean take(String token) {
    boolean there = next < tokens.size() && tokens.get(next).equals(token);
    next += there ? 1 : 0;
    return there;
  }

  /** Moves past the end, by which {@link #bind} sees that this was no expression. */
  private boolean malformed() {
    next = tokens.size() + 1;
    return true;
  }
}
