package dev.ingot.report.format;

import dev.ingot.report.Report;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;

/** An output format for reports. {@link ReportFile} lists those that files can have. */
public interface Format {
  /** Streams the report, which for a large fleet may not fit in memory as one string. */
  void write(Report report, Writer out) throws IOException;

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
