package dev.ingot.builder.plan;

/** Shortens a user's text to what fits in a step's name. */
final class StepNames {
  private static final int MAX_LENGTH = 60;

  private StepNames() {}

  static String of(String text) {
    String line = text.strip().replaceAll("[\\s\\p{Cntrl}]+", " ");
    return line.codePointCount(0, line.length()) <= MAX_LENGTH
        ? line
        : line.substring(0, line.offsetByCodePoints(0, MAX_LENGTH)).stripTrailing() + "...";
  }
}
