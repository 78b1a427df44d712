package dev.ingot.check.general;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a shell script into words and operators. Comments and here-documents are left out. */
final class ShellTokens {
  private static final Pattern BLANK = Pattern.compile("[ \\t]+|\\\\\\n|#[^\\n]*");
  private static final Pattern OPERATOR = Pattern.compile("&&|\\|\\||;;|&(?!>)|[|;()\\n]");
  private static final Pattern REDIRECTION = Pattern.compile("<<<|[<>]&|>\\||&>");
  private static final Pattern HERE_DOCUMENT =
      Pattern.compile("<<(?!<)(-?)[ \\t]*([^\\s;&|()<>]+)");

  /** A word, with its quotes and substitutions, or an operator. */
  record Token(String text, int start, int end) {}

  /** The script has a syntax error, or syntax that is not POSIX. */
  static final class NotUnderstood extends Exception {
    private static final long serialVersionUID = 1;
  }

  private final String script;
  private final List<Pattern> documentEnds = new ArrayList<>();
  private int at;

  private ShellTokens(String script) {
    this.script = script;
  }

  /** The last token is empty. */
  static List<Token> of(String script) throws NotUnderstood {
    return new ShellTokens(script).all();
  }

  private List<Token> all() throws NotUnderstood {
    List<Token> tokens = new ArrayList<>();
    while (at < script.length()) {
      int start = at;
      if (skip(BLANK)) {
        continue;
      }
      if (!skip(OPERATOR)) {
        word();
      }
      tokens.add(new Token(script.substring(start, at), start, at));
      if (script.charAt(start) == '\n') {
        hereDocuments();
      }
    }
    tokens.add(new Token("", at, at));
    return tokens;
  }

  private void word() throws NotUnderstood {
    while (at < script.length()) {
      Matcher document = HERE_DOCUMENT.matcher(script).region(at, script.length());
      if (document.lookingAt()) {
        String indent = document.group(1).isEmpty() ? "" : "\\t*";
        String end = Pattern.quote(document.group(2).replaceAll("['\"\\\\]", ""));
        documentEnds.add(Pattern.compile("(?md)^" + indent + end + "$\\n?"));
        at = document.end();
      } else if (!skip(REDIRECTION)) {
        if (" \t\n&|;()".indexOf(script.charAt(at)) >= 0) {
          return;
        }
        piece(' ');
      }
    }
  }

  /** Passes one character, or all that it quotes. {@code closer} ends the enclosing piece. */
  private void piece(char closer) throws NotUnderstood {
    char first = script.charAt(at++);
    if (closer == '\'') {
      return;
    }
    // In a comment or a here-document, quotes and brackets do not pair.
    if (closer == ')'
        && (script.startsWith("<<", at)
            || (Character.isWhitespace(first) && script.startsWith("#", at)))) {
      throw new NotUnderstood();
    }
    if (first == '\\') {
      at = Math.min(at + 1, script.length());
    } else if (first == '$' && (script.startsWith("(", at) || script.startsWith("{", at))) {
      until(script.charAt(at++) == '(' ? ')' : '}');
    } else if (first == '(' && closer == ')') {
      until(')');
    } else if (first == '"' || first == '`' || (first == '\'' && closer != '"')) {
      until(first);
    }
  }

  private void until(char closer) throws NotUnderstood {
    while (at < script.length() && script.charAt(at) != closer) {
      piece(closer);
    }
    if (at++ == script.length()) {
      throw new NotUnderstood();
    }
  }

  private void hereDocuments() {
    for (Pattern end : documentEnds) {
      Matcher line = end.matcher(script);
      at = line.find(at) ? line.end() : script.length();
    }
    documentEnds.clear();
  }

  private boolean skip(Pattern pattern) {
    Matcher matcher = pattern.matcher(script).region(at, script.length());
    boolean found = matcher.lookingAt();
    at = found ? matcher.end() : at;
    return found;
  }
}
