package dev.ingot.system;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats text for messages. The text may be untrusted. */
public final class Text {
  private static final Pattern TERMINAL_ESCAPE =
      Pattern.compile("\\e(?:\\[[0-?]*+[ -/]*+[@-~]|][^\\a\\e\\n]*+(?:\\a|\\e\\\\))");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}&&[^\\n\\t]]");

  private Text() {}

  /** Drops colours and control characters. Keeps line feeds and tabs. */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(TERMINAL_ESCAPE.matcher(text).replaceAll("")).replaceAll("");
  }

  public static String oneLine(String text) {
    return printable(text).strip().replaceAll("\\s+", " ");
  }

  /**
   * Cuts to about {@code limit} characters. Keeps the start and end, which usually give the cause.
   */
  public static String shorten(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    return printable(text.substring(0, limit / 2))
        + " [...] "
        + printable(text.substring(text.length() - limit / 2));
  }

  /** "1 card", "2 cards". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** "512 B", "1.5 MB", "10.7 GB". */
  public static String bytes(long count) {
    if (count < 1000) {
      return count + " B";
    }
    int power = Math.min(4, (int) (Math.log10(count + count / 20_000.0) / 3));
    return String.format(
        Locale.ROOT, "%.1f %cB", count / Math.pow(1000, power), " kMGT".charAt(power));
  }

  /** The first few, and how many more there are. */
  public static String firstFew(List<String> items, int shown) {
    String named = items.stream().limit(shown).collect(joining(", "));
    return items.size() <= shown ? named : named + " and " + (items.size() - shown) + " more";
  }

  /** Names, with duplicates counted: "8 x HL-225, HL-205". */
  public static String countEach(List<String> names) {
    return names.stream()
        .distinct()
        .map(
            name ->
                Collections.frequency(names, name) == 1
                    ? name
                    : Collections.frequency(names, name) + " x " + name)
        .collect(joining(", "));
  }

  /** How users write an enum constant: {@code KERNEL_LOG} is {@code kernel-log}. */
  public static String enumName(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
