package dev.ingot.yaml;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.ReaderException;

/** Rewrites the YAML parser's errors as advice for the person who is editing the file. */
final class YamlErrors {
  private static final Pattern NO_BREAK_SPACE = Pattern.compile(" *+(?:-|[^:#\\xA0]*+:)?\\xA0");

  private YamlErrors() {}

  static Located<String> explain(MarkedYAMLException error, String text, SourceLocation origin) {
    Mark mark = error.getProblemMark();
    List<String> upTo = text.lines().limit(mark.getLine() + 1L).toList();
    String line = upTo.size() > mark.getLine() ? upTo.get(mark.getLine()) : "";
    // YAML treats a no-break space as a letter, so the parser may fail one line later.
    for (int i = Math.max(0, mark.getLine() - 1); i < upTo.size(); i++) {
      Matcher pasted = NO_BREAK_SPACE.matcher(upTo.get(i));
      if (pasted.lookingAt()) {
        return new Located<>(
            "a no-break space, as in text copied from a web page. Type a plain space",
            origin.at(i + 1, pasted.end()));
      }
    }
    return new Located<>(cause(error, line), origin.at(mark.getLine() + 1, mark.getColumn() + 1));
  }

  static Located<String> explain(ReaderException error, String text, SourceLocation origin) {
    String before = text.substring(0, Math.max(0, text.indexOf(error.getCodePoint())));
    int line = 1 + (int) before.chars().filter(c -> c == '\n').count();
    return new Located<>(
        "the control character U+%04X is not allowed. Is this a text file?"
            .formatted(error.getCodePoint()),
        origin.at(line, before.length() - before.lastIndexOf('\n')));
  }

  private static String cause(MarkedYAMLException error, String line) {
    String problem = String.valueOf(error.getProblem());
    String context = Objects.requireNonNullElse(error.getContext(), "");
    if (problem.contains("TAB") || line.matches(" *\t.*")) {
      return "a tab is not allowed here. Indent with spaces";
    }
    if (context.contains("flow") && line.contains("${{")) {
      return "${{ }} needs quotes inside [] and {}, as in [\"${{ name }}\"]";
    }
    if (problem.startsWith("mapping values are not allowed")) {
      return "unexpected \":\". Check the indentation, or quote a value that contains \": \"";
    }
    if (context.contains("alias")) {
      return "text that starts with * needs quotes";
    }
    Mark start = error.getContextMark();
    return "not valid YAML: "
        + problem
        + (start == null ? "" : ", %s from line %d".formatted(context, start.getLine() + 1));
  }
}
