package dev.ingot.check.kernellog;

import dev.ingot.check.Vendor;
import dev.ingot.check.vendor.Vendors;
import dev.ingot.system.Resources;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.SourceLocation;
import dev.ingot.yaml.YamlReader;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The shipped rules: a file named for each vendor, and one for the bus. The first match wins. */
final class Rulebook {
  /** Rules for the lines that hold one of some words, or for every line if there are none. */
  private record Section(List<String> from, List<Rule> rules) {
    boolean covers(String line) {
      for (String word : from) {
        if (line.contains(word)) {
          return true;
        }
      }
      return from.isEmpty();
    }
  }

  private static final Key<List<String>> FROM =
      Key.optional(
          "from", ListSchema.of(ScalarSchema.TEXT), "Words by which the driver's lines are known.");
  private static final Key<List<Rule>> RULES =
      Key.required("rules", ListSchema.of(Rule.SCHEMA), "The rules.");
  private static final ListSchema<Section> FILE =
      ListSchema.of(
          RecordSchema.of(
              List.of(FROM, RULES), values -> new Section(values.list(FROM), values.list(RULES))));

  private static final List<Section> SECTIONS =
      Stream.concat(Vendors.ALL.stream().map(Vendor::name), Stream.of("platform"))
          .flatMap(name -> read(name + ".yaml").stream())
          .toList();

  /** Making a matcher costs more than using it, and a log may have millions of lines. */
  private final IdentityHashMap<Pattern, Matcher> matchers = new IdentityHashMap<>();

  Optional<RuleMatch> match(String line) {
    String text = line.toLowerCase(Locale.ROOT);
    for (Section section : SECTIONS) {
      if (section.covers(text)) {
        for (Rule rule : section.rules()) {
          Optional<RuleMatch> sighting = match(rule, text, line);
          if (sighting.isPresent()) {
            return sighting;
          }
        }
      }
    }
    return Optional.empty();
  }

  private Optional<RuleMatch> match(Rule rule, String text, String line) {
    for (int i = 0; i < rule.wordings().size(); i++) {
      Matcher matcher =
          matchers.computeIfAbsent(rule.wordings().get(i), each -> each.matcher("")).reset(text);
      if (matcher.find()) {
        String summary = rule.summary();
        return Optional.of(
            new RuleMatch(
                rule,
                i,
                summary.contains("$1") ? summary.replace("$1", matcher.group(1)) : summary,
                line));
      }
    }
    return Optional.empty();
  }

  private static List<Section> read(String name) {
    Problems problems = new Problems();
    Node written =
        YamlReader.read(Resources.text(Rulebook.class, name), SourceLocation.of(name), problems);
    Node conformed = FILE.validate(written, name, problems);
    problems.throwIfAny();
    return FILE.read(conformed);
  }
}
