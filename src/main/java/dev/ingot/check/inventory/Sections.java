package dev.ingot.check.inventory;

import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The output of {@code inventory.sh}, split at its headings. A heading can repeat. */
final class Sections {

  private final Map<String, List<String>> sections = new HashMap<>();

  Sections(List<String> lines) {
    List<String> current = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith("== ")) {
        current = sections.computeIfAbsent(line.substring(3), name -> new ArrayList<>());
      } else if (!line.isEmpty()) {
        current.add(line);
      }
    }
  }

  List<String> lines(String section) {
    return sections.getOrDefault(section, List.of());
  }

  /**
   * Splits lines into tab-separated fields. A malformed line throws, as it could hide a package.
   */
  List<List<String>> rows(String section, int fields) {
    List<List<String>> rows = new ArrayList<>();
    for (String line : lines(section)) {
      List<String> row = List.of(line.split("\t", fields));
      if (row.size() != fields) {
        throw unknown(section, line);
      }
      rows.add(row);
    }
    return rows;
  }

  /** The PATH:LINE lines by file. A path can contain a colon, so {@code ending} marks its end. */
  Map<String, List<String>> files(String section, String ending) {
    Pattern boundary = Pattern.compile("(?:" + ending + "):");
    Map<String, List<String>> files = new LinkedHashMap<>();
    for (String line : lines(section)) {
      Matcher end = boundary.matcher(line);
      if (!end.find()) {
        throw unknown(section, line);
      }
      files
          .computeIfAbsent(line.substring(0, end.end() - 1), file -> new ArrayList<>())
          .add(line.substring(end.end()).replace("\uFEFF", ""));
    }
    return files;
  }

  /** What follows {@code prefix} in each line that starts with it. */
  static List<String> values(List<String> lines, String prefix) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()).strip())
        .toList();
  }

  static String value(List<String> lines, String prefix) {
    return values(lines, prefix).stream().findFirst().orElse("");
  }

  static List<String> words(String text) {
    return List.of(StringUtils.split(text));
  }

  /** Parses a boolean in the syntax of apt and dnf. */
  static boolean isTrue(String text) {
    return text.strip().matches("(?i)1|yes|true|on|with|enable");
  }

  private static Failure unknown(String section, String line) {
    return Failure.environment(
        "cannot read the image's %s list at \"%s\"".formatted(section, Text.shorten(line, 120)));
  }
}
