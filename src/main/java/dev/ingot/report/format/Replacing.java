package dev.ingot.report.format;

import java.io.IOException;
import java.io.Writer;
import java.util.Map;

/** Passes text on with some characters replaced. Closing it leaves what it writes to open. */
final class Replacing extends Writer {
  private final Writer out;
  private final Map<Character, String> replacements;

  Replacing(Writer out, Map<Character, String> replacements) {
    this.out = out;
    this.replacements = replacements;
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    int start = offset;
    for (int i = offset; i < offset + length; i++) {
      String replacement = replacements.get(text[i]);
      if (replacement != null) {
        out.write(text, start, i - start);
        out.write(replacement);
        start = i + 1;
      }
    }
    out.write(text, start, offset + length - start);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
