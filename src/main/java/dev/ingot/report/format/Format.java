package dev.ingot.report.format;

import dev.ingot.report.Report;
import java.io.IOException;
import java.io.Writer;

/** A way to write a report down. {@link ReportFile} lists those for files. */
interface Format {
  String render(Report report);

  default void write(Report report, Writer out) throws IOException {
    out.write(render(report));
  }
}
