package dev.ingot.check.general;

import dev.ingot.check.general.ShellTokens.NotUnderstood;
import dev.ingot.check.general.ShellTokens.Token;
import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import dev.ingot.system.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes a script report the failures that {@code sh -e} ignores: early in a pipeline, before {@code
 * &&}, and after {@code !}. A missing program stops the script, and anything else prints a line.
 * The option pipefail is no substitute: dash lacks it, and it fails {@code yes | head -1}.
 */
public final class HiddenFailures {
  public static final String REMEDY = "Fix the command, or add \"|| true\" to it if it may fail.";

  private static final int MAX_SCRIPT_CHARS = 20_000;
  private static final int MAX_NESTING = 300;

  private static final Pattern NESTING = Pattern.compile("[({`]|\\b(if|for|while|until)\\b");
  private static final Pattern REPORTED = Pattern.compile("ingot: status (\\d+) from: (.*)");
  private static final Pattern NOT_FOUND =
      Pattern.compile("(?m)^\\S*sh: (?:(?:line )?\\d+: )?(\\S+): (?:command )?not found$");
  private static final Pattern HANDLES_FAILURES =
      Pattern.compile("\\|\\||!|\\$\\?|set \\+|\\b(if|while|until|not found)\\b");

  private static final Set<String> OPENERS = Set.of("if", "while", "until", "for", "{", "(");
  private static final Set<String> CONDITIONS = Set.of("if", "elif", "while", "until");
  private static final Set<String> MIDDLES = Set.of("then", "elif", "else", "do");
  private static final Set<String> CLOSERS = Set.of("fi", "done", "}", ")", "");
  private static final Set<String> OPERATORS =
      Set.of("&&", "||", "|", ";", ";;", "&", "\n", "(", ")", "");

  /** Dash gives these the status of a missing program when the answer is no. */
  private static final Set<String> LOOKUPS = Set.of("command", "type");

  /** Their status is an answer, not an error. */
  private static final Set<String> QUESTIONS =
      Set.of("[", "[[", "test", "grep", "egrep", "diff", "cmp", "command", "type", "which");

  private static final Set<String> NO_EFFECT = Set.of("echo", "printf", "true", ":");
  private static final Set<String> JUMPS = Set.of("exit", "return", "break", "continue", "false");

  private record Insertion(int at, String text) {}

  private record Command(String program, int start, int end) {}

  private final String script;
  private final boolean outputIsChecked;
  private final List<Token> tokens;
  private final List<Insertion> insertions = new ArrayList<>();
  private int next;

  private HiddenFailures(String script, boolean outputIsChecked) throws NotUnderstood {
    this.script = script;
    this.outputIsChecked = outputIsChecked;
    this.tokens = ShellTokens.of(script);
  }

  /**
   * The script with the reporting added. It is unchanged if it hides nothing, or is not understood.
   *
   * @param outputIsChecked if so, a pipeline is judged by its output and not by its first statuses
   */
  public static String expose(String script, boolean outputIsChecked) {
    // A label can hold any script, and nesting uses the stack.
    if (script.length() > MAX_SCRIPT_CHARS
        || NESTING.matcher(script).results().count() > MAX_NESTING
        || script.contains("set +e")) {
      return script;
    }
    try {
      return new HiddenFailures(script, outputIsChecked).rewritten();
    } catch (NotUnderstood e) {
      return script;
    }
  }

  /** Describes the first hidden failure that an exposed script's error output shows. */
  public static Optional<String> find(String script, String errors) {
    Matcher reported = REPORTED.matcher(errors);
    if (reported.find()) {
      return Optional.of(
          "the shell ignored exit status %s of: %s"
              .formatted(reported.group(1), reported.group(2)));
    }
    return missingPrograms(errors)
        .filter(name -> !hasFallback(script, name))
        .map(name -> "the shell went on without the program " + name)
        .findFirst();
  }

  /** A program that the script names and the shell did not find, if nothing could handle that. */
  static Optional<String> unhandledMissingProgram(String script, String errors) {
    return missingPrograms(errors)
        .filter(name -> List.of(script.split("[\\s;&|()`]+")).contains(name))
        .filter(name -> !HANDLES_FAILURES.matcher(script).find())
        .findFirst();
  }

  private static Stream<String> missingPrograms(String errors) {
    return NOT_FOUND.matcher(errors).results().map(line -> line.group(1));
  }

  /** Whether {@code ||} follows every use of the program, so that the script expects it to fail. */
  private static boolean hasFallback(String script, String program) {
    List<String> uses =
        Stream.of(script.split("[;\\n]")).filter(statement -> statement.contains(program)).toList();
    return !uses.isEmpty()
        && uses.stream().allMatch(use -> use.lastIndexOf("||") > use.lastIndexOf(program));
  }

  private String rewritten() throws NotUnderstood {
    list();
    if (!peek().isEmpty()) {
      throw new NotUnderstood();
    }
    if (insertions.isEmpty()) {
      return script;
    }
    StringBuilder text = new StringBuilder();
    int copied = 0;
    insertions.sort(Comparator.comparingInt(Insertion::at));
    for (Insertion insertion : insertions) {
      text.append(script, copied, insertion.at()).append(insertion.text());
      copied = insertion.at();
    }
    return prelude() + text + script.substring(copied);
  }

  private static String prelude() {
    return Resources.text(HiddenFailures.class, "ignored.sh")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.strip() + (line.endsWith("{") ? " " : "; "))
        .collect(Collectors.joining());
  }

  private void list() throws NotUnderstood {
    while (!CLOSERS.contains(skipSeparators()) && !MIDDLES.contains(peek())) {
      statement();
    }
  }

  private void statement() throws NotUnderstood {
    int mark = insertions.size();
    int start = tokens.get(next).start();
    List<Command> parts = new ArrayList<>();
    boolean negated = false;
    boolean handled = false;
    do {
      skipSeparators();
      negated |= take("!");
      parts.add(pipeline());
      handled |= peek().equals("||");
    } while (take("&&") || take("||"));
    Command last = parts.get(parts.size() - 1);
    String text = script.substring(start, last.end());
    handled |= take("&") || text.contains("not found");
    if (handled || negated) {
      discardFrom(mark);
    }
    boolean statusIsUsed = skipSeparators().isEmpty() || script.indexOf("$?", last.end()) >= 0;
    if (!handled && !statusIsUsed && (negated || parts.size() > 1)) {
      // "[ -e a ] && rm a" is a short "if", but "[ -e a ] && [ -e b ]" was meant to hold.
      boolean isShortIf =
          JUMPS.contains(last.program())
              || (parts.size() > 1
                  && QUESTIONS.contains(parts.get(0).program())
                  && !QUESTIONS.contains(last.program())
                  && !NO_EFFECT.contains(last.program()));
      boolean looksUp = parts.stream().anyMatch(part -> LOOKUPS.contains(part.program()));
      // "&& :" keeps the status without triggering -e.
      insertions.add(
          new Insertion(last.end(), "; " + report(!looksUp, !isShortIf, text) + " && :"));
    }
  }

  /** Returns its last command. */
  private Command pipeline() throws NotUnderstood {
    List<Command> early = new ArrayList<>();
    Command last = command();
    while (take("|")) {
      skipSeparators();
      early.add(last);
      last = command();
    }
    for (Command command : early) {
      String program = command.program();
      boolean matters =
          !outputIsChecked
              && !QUESTIONS.contains(last.program())
              && !QUESTIONS.contains(program)
              && !program.equals("yes");
      String text = script.substring(command.start(), command.end());
      String report = report(!LOOKUPS.contains(program), matters, text);
      // Unlike "||", a trap leaves -e in force within the command.
      insertions.add(new Insertion(command.start(), "( trap " + Sh.quote(report) + " EXIT; "));
      insertions.add(new Insertion(command.end(), " )"));
    }
    return last;
  }

  private Command command() throws NotUnderstood {
    Token first = tokens.get(next);
    if (OPENERS.contains(first.text())) {
      compound();
    } else if (take("case")) {
      while (!take("esac")) {
        advance();
      }
    } else if (OPERATORS.contains(first.text()) || first.text().matches("function|\\[\\[")) {
      throw new NotUnderstood();
    }
    while (!OPERATORS.contains(peek()) && !endsEnclosing(first)) {
      advance();
    }
    if (take("(")) {
      // A function, whose callers may handle its failures.
      if (!take(")")) {
        throw new NotUnderstood();
      }
      int mark = insertions.size();
      skipSeparators();
      command();
      discardFrom(mark);
    }
    return new Command(first.text(), first.start(), tokens.get(next - 1).end());
  }

  /** After a compound command, a reserved word needs no semicolon before it. */
  private boolean endsEnclosing(Token first) {
    return (OPENERS.contains(first.text()) || first.text().equals("case"))
        && (CLOSERS.contains(peek()) || MIDDLES.contains(peek()));
  }

  private void compound() throws NotUnderstood {
    if (script.startsWith("((", tokens.get(next).start())) {
      throw new NotUnderstood();
    }
    for (String keyword = advance(); !CLOSERS.contains(keyword); keyword = advance()) {
      int mark = insertions.size();
      while (keyword.equals("for") && !peek().equals("do")) {
        advance();
      }
      list();
      if (CONDITIONS.contains(keyword)) {
        discardFrom(mark);
      }
    }
  }

  private static String report(boolean stopIfMissing, boolean reportOthers, String command) {
    return "_ingot_ignored $? %s %s %s"
        .formatted(stopIfMissing, reportOthers, Sh.quote(Text.shorten(Text.oneLine(command), 100)));
  }

  private void discardFrom(int mark) {
    insertions.subList(mark, insertions.size()).clear();
  }

  /** Returns the token after them. */
  private String skipSeparators() {
    while (peek().equals("\n") || peek().equals(";")) {
      next++;
    }
    return peek();
  }

  private String peek() {
    return tokens.get(next).text();
  }

  private boolean take(String text) {
    boolean found = peek().equals(text);
    next += found ? 1 : 0;
    return found;
  }

  private String advance() throws NotUnderstood {
    if (peek().isEmpty()) {
      throw new NotUnderstood();
    }
    return tokens.get(next++).text();
  }
}
