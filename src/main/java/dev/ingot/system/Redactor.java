package dev.ingot.system;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Hides secrets in output. Each line of a secret is hidden, as a message may quote only one. */
public final class Redactor {
  /** In a multi-line secret, shorter lines are punctuation, such as JSON's braces. */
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
    String redacted = Text.printable(text);
    for (String secret : longestFirst) {
      redacted = redacted.replace(secret, "***");
    }
    return redacted;
  }

  private static Stream<String> lines(String secret) {
    List<String> lines = secret.strip().lines().map(String::strip).toList();
    return lines.stream().filter(line -> lines.size() == 1 || line.length() >= MIN_LINE_CHARS);
  }
}
