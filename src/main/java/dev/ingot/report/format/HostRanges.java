package dev.ingot.report.format;

import static java.util.stream.Collectors.joining;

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
  private static final int MOST_NUMBERS = 4;

  private static final Pattern NUMBER = Pattern.compile("(?<![0-9])[0-9]{1,18}+(?![0-9])");

  /** A name without one of its numbers. One that has no number is all {@code before}. */
  private record Frame(String before, String after, boolean numbered) {}

  private HostRanges() {}

  /** Of a name's numbers it folds the one that gives the shortest text. */
  public static String fold(Collection<String> names) {
    return IntStream.range(0, MOST_NUMBERS)
        .mapToObj(fromEnd -> fold(names, fromEnd))
        .min(Comparator.comparingInt(String::length))
        .orElseThrow();
  }

  private static String fold(Collection<String> names, int fromEnd) {
    Map<Frame, List<String>> frames =
        new TreeMap<>(
            Comparator.comparing(Frame::before)
                .thenComparing(Frame::after)
                .thenComparing(Frame::numbered));
    for (String name : new HashSet<>(names)) {
      List<MatchResult> numbers = NUMBER.matcher(name).results().toList();
      if (numbers.isEmpty() || name.matches(".*:[^/].*")) { // Brackets would spoil an IPv6 address.
        frames.put(new Frame(name, "", false), List.of());
      } else {
        MatchResult number = numbers.get(Math.max(0, numbers.size() - 1 - fromEnd));
        Frame frame =
            new Frame(name.substring(0, number.start()), name.substring(number.end()), true);
        frames.computeIfAbsent(frame, unused -> new ArrayList<>()).add(number.group());
      }
    }
    return frames.entrySet().stream()
        .map(frame -> frame.getKey().before() + ranges(frame.getValue()) + frame.getKey().after())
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
    String digits = Long.toString(Long.parseLong(number) + 1);
    return "0".repeat(Math.max(0, number.length() - digits.length())) + digits;
  }
}
