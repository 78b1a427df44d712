package dev.ingot.builder.containerfile;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Quotes text for a Containerfile, using only syntax on which Buildah and BuildKit agree. */
final class ContainerfileSyntax {
  /** The build argument that stands for a line feed, which no instruction can contain. */
  static final String NEWLINE = "INGOT_NEWLINE";

  static final String CONTINUED = " \\\n    ";

  private static final int WIDTH = 92;
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@%+:,./-]{1,1000}");

  /** BuildKit refuses a line of over 64 KB. */
  private static final Pattern PIECE = Pattern.compile(".{1,1000}", Pattern.DOTALL);

  private ContainerfileSyntax() {}

  /** A word of ENV, LABEL, USER, WORKDIR or ARG. The engines agree only on single quotes. */
  static String word(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    return pieces(text).stream()
        .map(piece -> piece.replace("'", "'\"'\"'").replace("\n", "'\"${" + NEWLINE + "}\"'"))
        .collect(Collectors.joining("'\\\n'", "'", "'"));
  }

  /** The JSON form of RUN, ENTRYPOINT and CMD, in which nothing is expanded. */
  static String array(List<String> words) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    for (String word : words) {
      String item = string(word);
      if (line.length() > 0 && line.length() + item.length() > WIDTH) {
        lines.add(line.toString());
        line.setLength(0);
      }
      line.append(line.length() > 0 ? ", " : "").append(item);
    }
    lines.add(line.toString());
    return "[" + String.join("," + CONTINUED + " ", lines) + "]";
  }

  static String comment(String text) {
    return text.lines()
        .flatMap(line -> pieces(line).stream())
        .map(line -> ("# " + line).stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  private static String string(String text) {
    // A continuation line that looks blank or like a comment is dropped, so start with an escape.
    List<String> lines = new ArrayList<>();
    for (String piece : pieces(text)) {
      boolean escape = !lines.isEmpty() && !Character.isSurrogate(piece.charAt(0));
      String json = TextNode.valueOf(piece.substring(escape ? 1 : 0)).toString();
      lines.add(
          (escape ? "\\u%04x".formatted((int) piece.charAt(0)) : "")
              + json.substring(1, json.length() - 1));
    }
    return "\"" + String.join("\\\n", lines) + "\"";
  }

  private static List<String> pieces(String text) {
    return text.isEmpty()
        ? List.of("")
        : PIECE.matcher(text).results().map(MatchResult::group).toList();
  }
}
