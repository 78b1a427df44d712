package dev.ingot.builder.plan;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes comments and blank lines from a shell script. Quoted text and here-documents stay. */
final class ShellComments {
  private static final Pattern IN_CODE =
      Pattern.compile(
          String.join(
              "|",
              // After a backslash, a line's end finishes the command, so it must not be removed.
              "(?<comment>(?<!\\\\\\n)^[ \\t]*(#.*)?\\n|[ \\t]+#.*)",
              "<<-?[ \\t]*['\"\\\\]?(?<delimiter>\\w+)(?s:.*?)\\n\\t*\\k<delimiter>$",
              "'[^']*'",
              "\\$\\{[^}]*}",
              "\\\\(?s:.)",
              "[\"()]"),
          Pattern.MULTILINE | Pattern.UNIX_LINES);
  private static final Pattern IN_DOUBLE_QUOTES = Pattern.compile("\\\\(?s:.)|\\$\\(|\"");

  private ShellComments() {}

  static String strip(String script) {
    StringBuilder code = new StringBuilder();
    // Quotes and parentheses nest, as in "$(cat "$file")".
    Deque<String> open = new ArrayDeque<>();
    int position = 0;
    while (true) {
      boolean quoted = "\"".equals(open.peek());
      Matcher token = (quoted ? IN_DOUBLE_QUOTES : IN_CODE).matcher(script);
      if (!token.find(position)) {
        return code + script.substring(position);
      }
      boolean isComment = !quoted && token.group("comment") != null;
      code.append(script, position, isComment ? token.start() : token.end());
      position = token.end();
      if (token.group().equals(quoted ? "\"" : ")")) {
        open.poll();
      } else if (token.group().matches("\"|\\$?\\(")) {
        open.push(token.group());
      }
    }
  }
}
