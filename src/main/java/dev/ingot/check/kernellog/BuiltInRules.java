package dev.ingot.check.kernellog;

import dev.ingot.check.Keys;
import dev.ingot.check.Vendor;
import dev.ingot.check.vendor.Vendors;
import dev.ingot.system.Resources;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Problems;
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

/** The built-in rules: a file for each vendor, the bus and the kernel. The first match wins. */
final class BuiltInRules {
  /** Rules for the lines that contain one of these words, or for every line if there are none. */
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

  private static final ListSchema<Section> FILE =
      ListSchema.of(
          Keys.of(
                  Section::new,
                  Keys.list(
                      "from",
                      ListSchema.of(ScalarSchema.TEXT),
                      "Words that mark a driver's lines."),
                  Keys.required("rules", ListSchema.of(Rule.SCHEMA), "The rules."))
              .schema());

  private static final List<Section> SECTIONS =
      Stream.concat(Vendors.ALL.stream().map(Vendor::name), Stream.of("platform", "kernel"))
          .flatMap(name -> read(name + ".yaml").stream())
          .toList();

  /** Making a matcher costs more than using it, and a log may have millions of lines. */
  private final IdentityHashMap<Pattern, Matcher> matchers = new IdentityHashMap<>();

  Optional<Rule.Match> match(String line) {
    String text = line.toLowerCase(Locale.ROOT);
    for (Section section : SECTIONS) {
      if (section.covers(text)) {
        for (Rule rule : section.rules()) {
          Optional<Rule.Match> found = match(rule, text, line);
          if (found.isPresent()) {
            return found;
          }
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Rule.Match> match(Rule rule, String text, String line) {
    for (int i = 0; i < rule.patterns().size(); i++) {
      Matcher matcher =
          matchers.computeIfAbsent(rule.patterns().get(i), each -> each.matcher("")).reset(text);
      if (matcher.find()) {
        String summary = rule.summary();
        if (summary.contains("$1")) {
          summary = summary.replace("$1", matcher.group(1));
        }
        return Optional.of(new Rule.Match(rule, i, summary, line));
      }
    }
    return Optional.empty();
  }

  private static List<Section> read(String name) {
    Problems problems = new Problems();
    Node written =
        YamlReader.read(
            Resources.text(BuiltInRules.class, name), SourceLocation.of(name), problems);
    Node valid = FILE.validate(written, name, problems);
    problems.throwIfAny();
    return FILE.read(valid);
  }
}
