package dev.ingot.report.format;

import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Markdown, for a job's summary or a pull request. */
public final class MarkdownFormat implements Format {
  @Override
  public void write(Report report, Writer out) throws IOException {
    out.append("# %s: %s\n\n".formatted(report.status().name(), escape(Wording.image(report))));
    out.append(Wording.tally(report)).append(".\n");
    out.append(Wording.unproven(report).map(line -> "\n**" + line + "**\n").orElse(""));
    for (Distribution figures : Distribution.of(report)) {
      out.append("\n- ").append(escape(figures.summary())).append('\n');
    }
    for (TargetResult target : report.ungrouped()) {
      out.append("\n## On ").append(escape(Wording.target(target))).append('\n');
      out.append(table(Group.Row.each(target)));
    }
    List<Group> groups = Group.of(report);
    for (int i = 0; i < groups.size(); i++) {
      Group group = groups.get(i);
      out.append("\n## ").append(escape(group.heading())).append('\n');
      if (i < Wording.MAX_DETAILED_GROUPS) {
        for (String line : group.differences()) {
          out.append("\n- ").append(escape(line)).append('\n');
        }
        out.append(table(group.rows()));
      }
    }
  }

  private static String table(List<Group.Row> rows) {
    if (rows.isEmpty()) {
      return "";
    }
    StringBuilder out =
        new StringBuilder("\n| Status | Check | Stage | Finding |\n|---|---|---|---|\n");
    rows.forEach(row -> out.append(line(row.ids(), row.check())));
    rows.stream()
        .filter(row -> isBad(row.check()))
        .forEach(row -> out.append(details(row.ids(), row.check())));
    return out.toString();
  }

  private static String line(String ids, CheckResult check) {
    String status = isBad(check) ? "**" + check.status().name() + "**" : check.status().name();
    return "| %s | %s | %s | %s |\n"
        .formatted(status, escape(ids), check.stage(), escape(check.summary()));
  }

  private static String details(String ids, CheckResult check) {
    StringBuilder out = new StringBuilder();
    if (!check.advice().isEmpty()) {
      out.append('\n').append(escape(check.advice())).append('\n');
    }
    if (check.evidence() != null) {
      // Indented, because evidence could close a code fence.
      out.append('\n').append(check.evidence().indent(4));
    }
    return out.isEmpty() ? "" : "\n### " + escape(ids) + "\n" + out;
  }

  private static boolean isBad(CheckResult check) {
    return check.status().compareTo(Status.PASS) < 0;
  }

  /** One line that Markdown shows as it is. */
  public static String escape(String text) {
    return Wording.escapeMarkup(Text.oneLine(text)).replaceAll("[\\\\`*_\\[\\]|~#$]", "\\\\$0");
  }
}
