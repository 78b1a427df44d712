package dev.ingot.report.format;

import dev.ingot.report.Report;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;

/** A format that spells out every machine, and so may be too large to hold as one text. */
public interface StreamedFormat extends Format {
  @Override
  void write(Report report, Writer out) throws IOException;

  @Override
  default String render(Report report) {
    StringWriter out = new StringWriter();
    try {
      write(report, out);
    } catch (IOException e) {
      throw new AssertionError("writing to memory cannot fail", e);
    }
    return out.toString();
  }
}
