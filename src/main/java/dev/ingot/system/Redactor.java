package dev.ingot.system;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Hides secrets in output. It goes line by line, as a message may quote a single line of one. */
public final class Redactor {
  /** Of a secret of several lines, shorter ones are punctuation, such as the braces of JSON. */
  private static final int MIN_LINE_CHARS = 4;

  private final List<String> longestFirst;

  public Redactor(Collection<String> secrets) {
    this.longestFirst =
        secrets.stream()
            .flatMap(Redactor::lines)
            .flatMap(line -> Stream.of(line, Text.printable(line), Text.oneLine(line)))
            .filter(line -> !line.isEmpty())
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /** Drops colours first: a tool may highlight part of a secret, and so split it. */
  public String redact(String text) {
    String blanked = Text.printable(text);
    for (String secret : longestFirst) {
      blanked = blanked.replace(secret, "***");
    }
    return blanked;
  }

  private static Stream<String> lines(String secret) {
    List<String> lines = secret.strip().lines().map(String::strip).toList();
    return lines.stream().filter(line -> lines.size() == 1 || line.length() >= MIN_LINE_CHARS);
  }
}
