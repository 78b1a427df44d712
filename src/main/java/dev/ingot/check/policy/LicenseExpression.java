package dev.ingot.check.policy;

import dev.ingot.check.inventory.LicenseName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates a package's licence: an SPDX expression, Debian's or Fedora's older syntax, or prose.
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
   * Whether every choice of licence that the package offers includes a denied one.
   *
   * @param excused called only for a licence that one of the patterns denies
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
      boolean unavoidable = terms.list(0);
      if (terms.next == terms.tokens.size()) {
        return unavoidable;
      }
    }
    // In prose, "or" need not offer a choice, so every licence that it names counts.
    List<LicenseName> parts = names.stream().map(LicenseName::of).toList();
    if (parts.stream().anyMatch(denied)) {
      return true;
    }
    // One name may contain a comma or "and". But GPL* matches only a part of "GPL-3 and MIT".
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
    boolean unavoidable = choice(depth);
    while (take(",") || take(";")) {
      boolean unused = take("and");
      unavoidable |= choice(depth);
    }
    return unavoidable;
  }

  private boolean choice(int depth) {
    boolean unavoidable = all(depth);
    while (take("or")) {
      unavoidable &= all(depth);
    }
    return unavoidable;
  }

  private boolean all(int depth) {
    boolean unavoidable = one(depth);
    while (take("and")) {
      unavoidable |= one(depth);
    }
    return unavoidable;
  }

  private boolean one(int depth) {
    if (depth < MAX_DEPTH && take("(")) {
      boolean unavoidable = list(depth + 1);
      return take(")") ? unavoidable : malformed();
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

  /** Moves past the end, which tells {@link #isDenied} that the text is not an expression. */
  private boolean malformed() {
    next = tokens.size() + 1;
    return true;
  }
}
