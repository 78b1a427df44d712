package dev.ingot.check.policy;

import dev.ingot.check.inventory.LicenseName;
import dev.ingot.check.inventory.Spdx;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/**
 * Distinguishes a misspelt SPDX name from the many valid names that SPDX does not list. A name is
 * misspelt if it matches no listed licence, but is one typo away from one.
 */
final class LicenseTypos {
  // Short names are often similar: ISSL is not SISSL, nor EDL-1.0 EPL-1.0, nor OpenSSH OpenSSL.
  private static final int SHORTEST_WITH_A_MISSING_LETTER = 5;
  private static final int SHORTEST_WITH_A_WRONG_LETTER = 8;

  private static final DamerauLevenshteinDistance WITH_SWAPS = new DamerauLevenshteinDistance(1);
  private static final Pattern STEM = Pattern.compile("(.*?)(?:\\.?(\\*)|(\\+))?", Pattern.DOTALL);

  /** Each id, and its shorter forms, by their normalised spelling. */
  private static final Map<String, String> KNOWN = known();

  private LicenseTypos() {}

  /** What was probably meant, if the pattern is misspelt. */
  static Optional<String> correction(String pattern) {
    Matcher parts = STEM.matcher(pattern);
    LicenseName any = new LicenseName(KNOWN.keySet(), Set.of());
    if (pattern.startsWith("*")
        || !parts.matches()
        || any.matches(pattern)
        || any.matches(pattern.replaceFirst("\\+$", ""))) {
      return Optional.empty();
    }
    String stem = LicenseName.folded(parts.group(1));
    String ending = parts.group(2) != null ? "*" : parts.group(3) != null ? "+" : "";
    return KNOWN.entrySet().stream()
        .filter(name -> Typo.between(stem, name.getKey()) != Typo.TOO_MANY)
        .min(
            Comparator.comparing(
                    (Map.Entry<String, String> name) -> Typo.between(stem, name.getKey()))
                .thenComparing(name -> -name.getKey().length()))
        .map(name -> name.getValue() + ending);
  }

  /** The likeliest first. */
  private enum Typo {
    NONE,
    SWAP,
    LETTER,
    TOO_MANY;

    static Typo between(String written, String name) {
      int distance = WITH_SWAPS.apply(written, name);
      if (distance != 1) {
        return distance == 0 ? NONE : TOO_MANY;
      }
      int at = StringUtils.indexOfDifference(written, name);
      if (written.length() != name.length()) {
        boolean missing = written.length() < name.length();
        boolean likely = missing || (at > 0 && written.charAt(at) == written.charAt(at - 1));
        return likely && written.length() >= SHORTEST_WITH_A_MISSING_LETTER ? LETTER : TOO_MANY;
      }
      if (!written.endsWith(name.substring(at + 1))) {
        return SWAP;
      }
      // A different digit means a different licence, such as BSD-0-Clause.
      boolean digits = Character.isDigit(written.charAt(at)) && Character.isDigit(name.charAt(at));
      return !digits && written.length() >= SHORTEST_WITH_A_WRONG_LETTER ? LETTER : TOO_MANY;
    }
  }

  private static Map<String, String> known() {
    List<Pattern> endings = List.of(Pattern.compile("\\.0$"), Pattern.compile("-\\d.*"));
    Map<String, String> known = new TreeMap<>();
    for (String id : Spdx.IDS) {
      known.put(LicenseName.folded(id), id);
      for (Pattern ending : endings) {
        String shorter = ending.matcher(id).replaceFirst("");
        known.putIfAbsent(LicenseName.folded(shorter), shorter);
      }
    }
    return known;
  }
}
