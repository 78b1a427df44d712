package dev.ingot.publish.diff;

import static dev.ingot.report.format.MarkdownFormat.escape;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.ingot.publish.diff.Difference.Change;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import dev.ingot.system.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A difference as plain text, as Markdown for release notes, or as JSON. */
public enum DifferenceFormat {
  TEXT,
  MARKDOWN,
  JSON;

  private static final int MAX_VALUE_CHARS = 200;

  public static DifferenceFormat forFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (!name.matches(".*\\.(md|json)") || Files.isDirectory(file)) {
      throw Failure.input(file + ": the report of diff is a file that ends in .md or .json");
    }
    return name.endsWith(".md") ? MARKDOWN : JSON;
  }

  public String render(Difference difference) {
    return switch (this) {
      case TEXT -> text(difference);
      case MARKDOWN -> markdown(difference);
      case JSON -> Json.MAPPER.valueToTree(difference).toPrettyString() + "\n";
    };
  }

  private static String text(Difference difference) {
    StringBuilder out = new StringBuilder();
    out.append("From %s\nTo   %s\n".formatted(side(difference.from()), side(difference.to())));
    difference
        .sections()
        .forEach(
            (title, changes) -> {
              out.append("\n%s: %s\n".formatted(title, tally(changes)));
              changes.forEach(
                  change ->
                      out.append("  ").append(line(fromFirstDifference(change))).append('\n'));
            });
    return out.append('\n').append(summary(difference)).append('\n').toString();
  }

  private static String line(Change change) {
    String name = Text.oneLine(change.name());
    if (change.from() == null) {
      return "+ %s  %s".formatted(name, value(change.to()));
    }
    return change.to() == null
        ? "- %s  %s".formatted(name, value(change.from()))
        : "~ %s  %s -> %s".formatted(name, value(change.from()), value(change.to()));
  }

  private static String markdown(Difference difference) {
    StringBuilder out =
        new StringBuilder("# Changes in %s\n\n".formatted(escape(side(difference.to()))));
    out.append("Since %s. %s\n".formatted(escape(side(difference.from())), summary(difference)));
    difference
        .sections()
        .forEach(
            (title, changes) -> {
              out.append(
                  "\n## %s\n\n%s.\n\n| Name | Before | After |\n|---|---|---|\n"
                      .formatted(title, tally(changes)));
              for (Change change :
                  Lists.transform(changes, DifferenceFormat::fromFirstDifference)) {
                out.append(
                    "| %s | %s | %s |\n"
                        .formatted(escape(change.name()), cell(change.from()), cell(change.to())));
              }
            });
    return out.toString();
  }

  /** Long values are shortened, which must not cut out the change. */
  private static Change fromFirstDifference(Change change) {
    int same = StringUtils.indexOfDifference(change.from(), change.to());
    if (change.from() == null
        || change.to() == null
        || same < MAX_VALUE_CHARS / 3
        || Math.max(change.from().length(), change.to().length()) <= MAX_VALUE_CHARS) {
      return change;
    }
    int start = same - MAX_VALUE_CHARS / 6;
    return new Change(
        change.name(),
        "[...] " + change.from().substring(start),
        "[...] " + change.to().substring(start));
  }

  private static String cell(@Nullable String value) {
    return value == null ? "*absent*" : escape(value(value));
  }

  private static String value(@Nullable String value) {
    return Text.shorten(Text.oneLine(Objects.requireNonNullElse(value, "")), MAX_VALUE_CHARS);
  }

  private static String side(Difference.Side side) {
    String name = Text.oneLine(side.reference()).replaceFirst("@sha256:.*", "");
    return side.digest() == null
        ? "%s (config %s)".formatted(name, side.configDigest().shortHex())
        : name + "@" + side.digest();
  }

  private static String tally(List<Change> changes) {
    long added = changes.stream().filter(change -> change.from() == null).count();
    long removed = changes.stream().filter(change -> change.to() == null).count();
    return Stream.of(
            changes.size() - added - removed + " changed", added + " added", removed + " removed")
        .filter(part -> !part.startsWith("0 "))
        .collect(joining(", "));
  }

  private static String summary(Difference difference) {
    Difference.Download download = difference.download();
    if (download.layers() == 0
        && difference.from().configDigest().equals(difference.to().configDigest())) {
      return "They are the same image.";
    }
    return "%sA host that has the old image downloads %s of %s (%d of %s)."
        .formatted(
            difference.sections().isEmpty()
                ? "Packages, settings and checks are the same. Other files are not compared. "
                : "",
            Text.bytes(download.bytes()),
            Text.bytes(download.totalBytes()),
            download.layers(),
            Text.count(download.totalLayers(), "layer"));
  }
}
