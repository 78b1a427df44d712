package dev.ingot.check.inventory;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A repository that is enabled in an image, or that one of its packages came from.
 *
 * @param names its ID, apt component or conda channel, and its addresses
 * @param location the file or directory that mentions it
 * @param unsigned whether its packages are installed with no signature checked
 */
public record Source(List<String> names, String location, boolean unsigned) {

  public Source {
    // A query string can contain a token.
    names =
        names.stream()
            .map(name -> name.replaceFirst("\\?.*", "").replaceFirst("/+$", ""))
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
  }

  /**
   * An address matches with or without its scheme and port, and so does each directory above it.
   */
  public boolean isNamed(String pattern) {
    String wanted = pattern.toLowerCase(Locale.ROOT).replaceFirst("/+$", "");
    return (unsigned && wanted.equals("unsigned"))
        || names.stream()
            .map(name -> name.toLowerCase(Locale.ROOT))
            .flatMap(name -> Stream.of(name, name.replaceFirst("^[a-z+]+://", "")))
            .flatMap(name -> Stream.of(name, name.replaceFirst(":\\d+(?=/|$)", "")))
            .anyMatch(
                name -> Glob.matches(wanted, name) || Glob.matches(wanted + "/*", name + "/"));
  }

  /** http and https reach the same server. Only "http://*" refers to the scheme itself. */
  public boolean isNamedUnderAnyScheme(String pattern) {
    return isNamed(pattern) || isNamed(pattern.replaceFirst("(?i)^https?://(?!\\*/*$)", ""));
  }

  @Override
  public String toString() {
    return "%s (%sin %s)"
        .formatted(String.join(" ", names), unsigned ? "unsigned, " : "", location);
  }
}
