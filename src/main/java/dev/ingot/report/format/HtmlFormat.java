package dev.ingot.report.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.check.Status;
import dev.ingot.oci.Digest;
import dev.ingot.report.Report;
import dev.ingot.system.Json;
import dev.ingot.system.Resources;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One page that needs no network. The findings travel as JSON, which {@code report.js} shows as
 * text, and the page's policy lets nothing load or run but that script and its style.
 */
final class HtmlFormat implements StreamedFormat {
  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private record Page(String subject, Status status, String tally, List<Group> groups) {}

  @Override
  public void write(Report report, Writer out) throws IOException {
    List<Group> groups = new ArrayList<>();
    report
        .apartFromFleet()
        .forEach(
            target -> groups.add(new Group(Wording.place(target), List.of(), List.of(target))));
    groups.addAll(Group.of(report));
    String tally =
        Wording.tally(report) + Wording.unproven(report).map(line -> ". " + line).orElse("");
    String style = Resources.text(HtmlFormat.class, "report.css");
    String script = Resources.text(HtmlFormat.class, "report.js");
    Map<String, String> slots =
        Map.of(
            "title", Wording.withEntities(report.status().name() + ": " + Wording.subject(report)),
            "policy",
                "default-src 'none'; style-src %s; script-src %s"
                    .formatted(hash(style), hash(script)),
            "style", style,
            "script", script,
            "plain", Wording.withEntities(new ConsoleFormat(false).render(report)));
    String[] around = Resources.text(HtmlFormat.class, "report.html").split("\\{\\{data}}", 2);
    out.write(fill(around[0], slots));
    // Only "<" could end the element that holds the data.
    Json.MAPPER.writeValue(
        new Replacing(out, Map.of('<', "\\u003c")),
        new Page(Wording.subject(report), report.status(), tally, groups));
    out.write(fill(around[1], slots));
  }

  /** In one pass, so that a finding which looks like a slot stays as it is. */
  private static String fill(String template, Map<String, String> slots) {
    return SLOT.matcher(template)
        .replaceAll(slot -> Matcher.quoteReplacement(slots.get(slot.group(1))));
  }

  private static String hash(String text) {
    byte[] sum = HexFormat.of().parseHex(Digest.of(text.getBytes(UTF_8)).hex());
    return "'sha256-" + Base64.getEncoder().encodeToString(sum) + "'";
  }
}
