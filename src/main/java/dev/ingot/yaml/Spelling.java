package dev.ingot.yaml;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Helps with a name that is not known. */
public final class Spelling {
  private static final int MAX_LISTED = 30;

  private Spelling() {}

  /** Such as: unknown key "pakages". Did you mean "packages"? */
  public static String unknown(String what, String name, Collection<String> known) {
    return "unknown %s \"%s\"%s".formatted(what, name, advice(name, known));
  }

  /** The nearest known name, or else all of them, as a sentence to append. */
  public static String advice(String name, Collection<String> known) {
    int tolerance = Math.min(4, Math.max(2, name.length() / 3));
    return known.stream()
        .limit(1000)
        .filter(candidate -> Math.abs(candidate.length() - name.length()) <= tolerance)
        .filter(candidate -> candidate.length() < 100 && distance(name, candidate) <= tolerance)
        .filter(candidate -> !differsByHalf(name, candidate))
        .min(Comparator.comparingInt(candidate -> distance(name, candidate)))
        .map(Spelling::suggest)
        .orElseGet(() -> known.isEmpty() || known.size() > MAX_LISTED ? "" : choices(known));
  }

  /** One name, as a sentence to append. */
  public static String suggest(String name) {
    return ". Did you mean \"%s\"?".formatted(name);
  }

  /** "host" is another word than "boot", where "nmae" is a slip for "name". */
  private static boolean differsByHalf(String name, String candidate) {
    return 2 * distance(name, candidate) >= Math.max(name.length(), candidate.length())
        && !Arrays.equals(name.chars().sorted().toArray(), candidate.chars().sorted().toArray());
  }

  private static String choices(Collection<String> known) {
    return ". Choose from: " + String.join(", ", known);
  }

  /** Levenshtein's, ignoring case. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replace = diagonal + (from.regionMatches(true, i, to, j, 1) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
