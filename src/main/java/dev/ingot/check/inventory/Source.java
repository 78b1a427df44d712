package dev.ingot.check.inventory;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A repository that is enabled in an image, or that one of its packages came from.
 *
 * @param names all that it goes by: its id, apt component or conda channel, and its addresses
 * @param place the file or directory that tells of it
 * @param unsigned whether its packages are installed with no signature checked
 */
public record Source(List<String> names, String place, boolean unsigned) {

  public Source {
    // A query may hold a token.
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

  /** One server is behind both schemes. Only "http://*" is about the scheme itself. */
  public boolean isNamedUnderAnyScheme(String pattern) {
    return isNamed(pattern) || isNamed(pattern.replaceFirst("(?i)^https?://(?!\\*/*$)", ""));
  }

  @Override
  public String toString() {
    return "%s (%sin %s)".formatted(String.join(" ", names), unsigned ? "unsigned, " : "", place);
  }
}
