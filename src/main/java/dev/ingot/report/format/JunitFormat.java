package dev.ingot.report.format;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * JUnit XML, for CI servers. It has no status for a warning, so a warning is a passing case that
 * says WARN in a property and at the start of its output.
 */
final class JunitFormat implements StreamedFormat {
  @Override
  public void write(Report report, Writer out) throws IOException {
    // A parser turns a bare line feed or tab in an attribute into a space.
    Writer escaped = new Replacing(out, Map.of('\u0001', "&#10;", '\u0002', "&#9;"));
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(escaped);
      xml.writeStartDocument("UTF-8", "1.0");
      start(xml, "testsuites", Wording.subject(report), 0);
      counts(xml, report.checks().toList());
      for (TargetResult target : report.targets()) {
        start(xml, "testsuite", Wording.place(target), 1);
        counts(xml, target.checks());
        xml.writeAttribute("time", seconds(target.seconds()));
        xml.writeAttribute("timestamp", target.finished().toString());
        xml.writeAttribute("hostname", Text.oneLine(target.machine()));
        for (CheckResult check : target.checks()) {
          testCase(xml, target, check);
        }
        end(xml, 1);
      }
      end(xml, 0);
      xml.flush();
    } catch (XMLStreamException e) {
      throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
    }
    out.write('\n');
  }

  private static void testCase(XMLStreamWriter xml, TargetResult target, CheckResult check)
      throws XMLStreamException {
    boolean warns = check.status() == Status.WARN;
    start(xml, "testcase", check.id(), 2);
    xml.writeAttribute("classname", Wording.place(target) + "." + check.stage());
    xml.writeAttribute("time", seconds(check.seconds()));
    String element =
        switch (check.status()) {
          case FAIL -> "failure";
          case ERROR -> "error";
          case SKIP -> "skipped";
          case WARN, PASS -> "system-out";
        };
    if (warns) {
      xml.writeStartElement("properties");
      xml.writeEmptyElement("property");
      xml.writeAttribute("name", "status");
      xml.writeAttribute("value", "WARN");
      xml.writeEndElement();
    }
    xml.writeStartElement(element);
    if (!check.status().passed()) {
      xml.writeAttribute("message", check.summary());
    }
    if (check.blame() != null) {
      xml.writeAttribute("type", check.blame().toString());
    }
    xml.writeCharacters(
        Stream.of(check.status().name() + ": " + check.summary(), check.advice(), check.evidence())
            .filter(part -> part != null && !part.isEmpty())
            .collect(joining("\n")));
    xml.writeEndElement();
    xml.writeEndElement();
  }

  private static void counts(XMLStreamWriter xml, List<CheckResult> checks)
      throws XMLStreamException {
    Function<Status, String> count =
        status -> String.valueOf(checks.stream().filter(check -> check.status() == status).count());
    xml.writeAttribute("tests", String.valueOf(checks.size()));
    xml.writeAttribute("failures", count.apply(Status.FAIL));
    xml.writeAttribute("errors", count.apply(Status.ERROR));
    xml.writeAttribute("skipped", count.apply(Status.SKIP));
  }

  private static void start(XMLStreamWriter xml, String element, String name, int depth)
      throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeStartElement(element);
    xml.writeAttribute(
        "name", Text.printable(name).replace('\n', '\u0001').replace('\t', '\u0002'));
  }

  private static void end(XMLStreamWriter xml, int depth) throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeEndElement();
  }

  private static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }
}
