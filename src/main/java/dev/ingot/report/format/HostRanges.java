package dev.ingot.report.format;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes names as Slurm does, {@code node[01-06,08]}, and as {@code --on} reads them. */
public final class HostRanges {
  /** An IPv4 address has four. */
  private static final int MAX_NUMBERS = 4;

  private static final Pattern NUMBER = Pattern.compile("(?<![0-9])[0-9]{1,18}+(?![0-9])");

  /** A name without one of its numbers. A name with no number is entirely in {@code before}. */
  private record Template(String before, String after, boolean numbered) {}

  private HostRanges() {}

  /** If names have several numbers, the one that gives the shortest text becomes the range. */
  public static String fold(Collection<String> names) {
    return IntStream.range(0, MAX_NUMBERS)
        .mapToObj(fromEnd -> fold(names, fromEnd))
        .min(Comparator.comparingInt(String::length))
        .orElseThrow();
  }

  private static String fold(Collection<String> names, int fromEnd) {
    Map<Template, List<String>> templates =
        new TreeMap<>(
            Comparator.comparing(Template::before)
                .thenComparing(Template::after)
                .thenComparing(Template::numbered));
    for (String name : new HashSet<>(names)) {
      List<MatchResult> numbers = NUMBER.matcher(name).results().toList();
      if (numbers.isEmpty() || name.matches(".*:[^/].*")) { // Brackets would break an IPv6 address.
        templates.put(new Template(name, "", false), List.of());
      } else {
        MatchResult number = numbers.get(Math.max(0, numbers.size() - 1 - fromEnd));
        Template template =
            new Template(name.substring(0, number.start()), name.substring(number.end()), true);
        templates.computeIfAbsent(template, unused -> new ArrayList<>()).add(number.group());
      }
    }
    return templates.entrySet().stream()
        .map(
            template ->
                template.getKey().before()
                    + ranges(template.getValue())
                    + template.getKey().after())
        .collect(joining(","));
  }

  private static String ranges(List<String> unsorted) {
    if (unsorted.size() < 2) {
      return String.join("", unsorted);
    }
    List<String> numbers =
        unsorted.stream()
            .sorted(
                Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
            .toList();
    StringJoiner ranges = new StringJoiner(",", "[", "]");
    int first = 0;
    for (int next = 1; next <= numbers.size(); next++) {
      if (next == numbers.size() || !numbers.get(next).equals(after(numbers.get(next - 1)))) {
        ranges.add(numbers.get(first) + (next - 1 == first ? "" : "-" + numbers.get(next - 1)));
        first = next;
      }
    }
    return ranges.toString();
  }

  private static String after(String number) {
    return Strings.padStart(Long.toString(Long.parseLong(number) + 1), number.length(), '0');
  }
}
