package dev.ingot.system;

import java.util.Collection;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Quoting for POSIX shells. Every value that goes into a script must pass through here. */
public final class Sh {
  /** A regular expression for the name of a variable. */
  public static final String NAME = "[A-Za-z_][A-Za-z0-9_]*";

  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@%+:,./-]+");

  private Sh() {}

  /** One word that a shell reads back as exactly {@code value}. */
  public static String quote(String value) {
    return PLAIN.matcher(value).matches() ? value : "'" + value.replace("'", "'\\''") + "'";
  }

  /** Lines that set variables. Their names must match {@link #NAME}. */
  public static String assignments(Map<String, String> values) {
    return values.entrySet().stream()
        .map(value -> value.getKey() + "=" + quote(value.getValue()) + "\n")
        .collect(Collectors.joining());
  }

  public static String join(Collection<String> words) {
    return words.stream().map(Sh::quote).collect(Collectors.joining(" "));
  }
}
