package dev.ingot.check.inventory;

import dev.ingot.system.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * One package or kernel module.
 *
 * @param licenses as the package declares them. All apply; empty if it declares none
 * @param details such as its architecture, under the names that a package URL gives them
 * @param location its directory or file; empty for a system package
 * @param source where it came from, if its metadata says so
 */
public record Software(
    Ecosystem ecosystem,
    String name,
    String version,
    List<String> licenses,
    Map<String, String> details,
    String location,
    Optional<Source> source) {

  static final Comparator<Software> ORDER =
      Comparator.comparing(Software::ecosystem)
          .thenComparing(Software::name)
          .thenComparing(Software::version)
          .thenComparing(Software::location);

  private static final Pattern NO_LICENSE =
      Pattern.compile("|unknown|none|\\(none\\)|n/a|noassertion|null", Pattern.CASE_INSENSITIVE);

  /** The package system that it belongs to. */
  public enum Ecosystem {
    DEB,
    RPM,
    APK,
    PIP,
    CONDA,
    KERNEL_MODULE;

    public boolean isSystem() {
      return this == DEB || this == RPM || this == APK;
    }
  }

  public Software {
    licenses =
        licenses.stream()
            .map(license -> Text.shorten(Text.oneLine(license), 2000))
            .filter(license -> !NO_LICENSE.matcher(license).matches())
            .distinct()
            .toList();
    details = new TreeMap<>(details);
    details.values().removeIf(String::isEmpty);
  }

  public boolean isNamed(String pattern) {
    return Glob.matches(pattern.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))
        || (ecosystem == Ecosystem.PIP && Glob.matches(Requirement.normalName(pattern), name));
  }

  @Override
  public String toString() {
    String where = location.isEmpty() ? "" : " in " + location;
    return "%s %s (%s%s)".formatted(name, version, Text.enumName(ecosystem), where);
  }
}
