package dev.ingot.check.inventory;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One licence, under each name that a policy might give it. Packagers spell licences differently.
 *
 * @param guesses if it has no version, the names of every version that it could be
 */
public record LicenseName(Set<String> spellings, Set<String> guesses) {

  private static final Pattern SEPARATOR =
      Pattern.compile("(?<=[a-z])[- _]?(?:v|version )(?=\\d)|[ _]");

  private static final Pattern GNU =
      Pattern.compile("\\b([al]?gpl|gfdl)(?:[- _]?v?(\\d)(?:\\.(\\d))?)?(\\+)?(?![a-z])");

  /** Long names become one word, so that their own "or" is not read as a choice. */
  private static final List<Map.Entry<Pattern, String>> SHORTENINGS =
      Stream.of(
              Map.entry(
                  ",?[ -]\\(?or[ -](\\(at your option\\) )?(any )?(later|newer|greater|higher|above)( version)?\\)?",
                  "+"),
              Map.entry("(gnu )?affero (general public licen[sc]e|gpl)", "agpl"),
              Map.entry(
                  "(gnu )?(library or lesser|lesser|library) (general public licen[sc]e|gpl)",
                  "lgpl"),
              Map.entry("(gnu )?general public licen[sc]e|gnu gpl", "gpl"),
              Map.entry("(gnu )?free documentation licen[sc]e", "gfdl"),
              Map.entry("server side public licen[sc]e", "sspl"),
              Map.entry("business source licen[sc]e", "busl"),
              Map.entry("\\bbsl[- ]v?1\\.1", "busl-1.1"), // Boost's has only a version 1.0.
              Map.entry("mozilla public licen[sc]e", "mpl"),
              Map.entry("eclipse public licen[sc]e", "epl"),
              Map.entry("apache (software )?licen[sc]e|\\basl\\b", "apache"),
              Map.entry("\\bexpat\\b", "mit"),
              Map.entry("\\b(mit|bsd|isc) licen[sc]e", "$1"),
              Map.entry("(gpl|gfdl|sspl|busl|mpl|epl|apache),? (?:version |v)?(\\d)", "$1-$2"))
          .map(rule -> Map.entry(Pattern.compile(rule.getKey()), rule.getValue()))
          .toList();

  /** A declaration in lower case, with the long names of licences made short. */
  public static String shortened(String declared) {
    String text = declared.toLowerCase(Locale.ROOT);
    for (Map.Entry<Pattern, String> rule : SHORTENINGS) {
      text = rule.getKey().matcher(text).replaceAll(rule.getValue());
    }
    return text;
  }

  /**
   * {@code term} is part of a {@link #shortened} declaration. An exception does not hide its
   * licence.
   */
  public static LicenseName of(String term) {
    String withoutException = term.replaceFirst(" with .*", "");
    String stem = folded(withoutException).replaceFirst("\\+$", "");
    Set<String> spellings = new HashSet<>(List.of(term, withoutException, folded(term)));
    Set<String> guesses = new HashSet<>();
    spellings.addAll(withAndWithoutZero(stem));
    spellings.add(stem.replaceFirst("-\\d.*", "")); // A name with no version is every version.
    Spdx.versionsOf(stem)
        .forEach(version -> guesses.addAll(withAndWithoutZero(stem + "-" + version)));
    if (stem.equals("busl-1.1")) { // Its authors' own short name, which SPDX gave to Boost.
      guesses.addAll(List.of("bsl", "bsl-1.1"));
    }
    Matcher gnu = GNU.matcher(term);
    while (gnu.find()) {
      String family = gnu.group(1);
      boolean versioned = gnu.group(2) != null;
      Set<String> names = versioned ? spellings : guesses;
      spellings.add(family);
      for (String version : versioned ? Set.of(version(gnu)) : Spdx.versionsOf(family)) {
        names.addAll(withAndWithoutZero(family + "-" + version));
        names.add(family + "-" + version + range(gnu));
      }
    }
    return new LicenseName(spellings, guesses);
  }

  /** In lower case, with a dash between words and before a version: "MPLv2.0" is "mpl-2.0". */
  public static String folded(String name) {
    return SEPARATOR.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("-");
  }

  private static List<String> withAndWithoutZero(String name) {
    return List.of(name, name.matches(".*-\\d") ? name + ".0" : name.replaceFirst("\\.0$", ""));
  }

  /** A declaration in lower case, as SPDX would name it if it is one licence that we know. */
  public static String canonical(String declared) {
    String text = shortened(declared);
    Matcher gnu = GNU.matcher(text);
    return gnu.matches() && gnu.group(2) != null
        ? gnu.group(1) + "-" + version(gnu) + range(gnu)
        : text;
  }

  private static String version(Matcher gnu) {
    return gnu.group(2) + "." + Objects.requireNonNullElse(gnu.group(3), "0");
  }

  private static String range(Matcher gnu) {
    return gnu.group(4) == null ? "-only" : "-or-later";
  }

  /** A pattern such as "gplv3" or "gpl-3+" must also catch the spellings of other packagers. */
  private static String respelt(String pattern) {
    Matcher gnu = GNU.matcher(pattern);
    if (!gnu.lookingAt() || gnu.group(2) == null) {
      return pattern;
    }
    String range = gnu.group(4) == null ? "" : range(gnu);
    return gnu.group(1) + "-" + version(gnu) + range + pattern.substring(gnu.end());
  }

  /** Whether it certainly matches. Allowances use this. */
  public boolean matches(String pattern) {
    return anyMatches(spellings, pattern);
  }

  /** Whether it could match. Deny rules use this. */
  public boolean mayMatch(String pattern) {
    return matches(pattern) || (!guesses.isEmpty() && anyMatches(guesses, pattern));
  }

  private static boolean anyMatches(Set<String> names, String pattern) {
    String brief = shortened(pattern);
    return Stream.of(pattern.toLowerCase(Locale.ROOT), brief, respelt(brief), folded(brief))
        .distinct()
        .anyMatch(wanted -> names.stream().anyMatch(name -> Glob.matches(wanted, name)));
  }
}
