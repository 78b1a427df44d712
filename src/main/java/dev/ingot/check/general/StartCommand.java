package dev.ingot.check.general;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the files that a container's command line needs, as far as its words alone can tell. */
final class StartCommand {
  /** How a file is used, as {@code start.sh} names it. */
  enum Use {
    EXEC,
    SHELL,
    SCRIPT,
    /** The first argument of the file before it, which may be a wrapper that runs it. */
    WRAPPED
  }

  /** A program or a script, as the command line writes it. */
  record Needed(Use use, String name) {}

  private static final Pattern LAUNCHER = Pattern.compile("env|tini(-static)?|dumb-init|catatonit");
  private static final Pattern SHELL = Pattern.compile("(ba|da|a)?sh");
  private static final Pattern INTERPRETER = Pattern.compile("python[0-9.]*|node|perl|ruby");

  /** One command. The group has its words, up to the first that the shell would expand or quote. */
  private static final Pattern SIMPLE_COMMAND =
      Pattern.compile("\\s*(?:exec +)?([\\w./][\\w./+-]*(?: +[\\w./+-]+){0,20})( [^|;&\\n]*)?\\s*");

  /** Those that need not be programs as well. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "\\.|alias|builtin|cd|command|declare|echo|eval|exec|exit|export|false|hash|kill|printf|pwd|read"
              + "|set|shopt|source|test|time|trap|true|type|ulimit|umask|unset|wait");

  private StartCommand() {}

  /** The program, and what it is told to run if it is a known launcher or interpreter. */
  static List<Needed> filesOf(List<String> command) {
    List<Needed> files = new ArrayList<>();
    addCommand(command, files);
    return files;
  }

  private static void addCommand(List<String> command, List<Needed> files) {
    List<String> words = command;
    while (!words.isEmpty()) {
      String program = words.get(0);
      files.add(new Needed(files.isEmpty() ? Use.EXEC : Use.SHELL, program));
      String name = program.substring(program.lastIndexOf('/') + 1);
      words = words.subList(1, words.size());
      if (!LAUNCHER.matcher(name).matches()) {
        addScript(name, words, files);
        break;
      }
      words = afterOptions(words);
    }
  }

  /** Empty if an option could take a value, or change where the program is looked for. */
  private static List<String> afterOptions(List<String> arguments) {
    List<String> rest =
        arguments.stream()
            .dropWhile(word -> word.matches("(?s)--|-[gsv]+|(?!PATH=)\\w+=.*"))
            .toList();
    return rest.isEmpty() || rest.get(0).matches("(?s)-.*|PATH=.*") ? List.of() : rest;
  }

  private static void addScript(String program, List<String> arguments, List<Needed> files) {
    boolean isShell = SHELL.matcher(program).matches();
    if (isShell && arguments.size() > 1 && arguments.get(0).matches("-[eux]*c")) {
      Matcher simple = SIMPLE_COMMAND.matcher(arguments.get(1));
      List<String> words = simple.matches() ? List.of(simple.group(1).split(" +")) : List.of();
      if (!words.isEmpty() && !BUILT_IN.matcher(words.get(0)).matches()) {
        addCommand(words, files);
      }
    } else if (isShell || INTERPRETER.matcher(program).matches()) {
      arguments.stream()
          .dropWhile(word -> word.equals("-u"))
          .limit(1)
          .filter(word -> word.matches("[^-].*\\.\\w+"))
          .forEach(script -> files.add(new Needed(Use.SCRIPT, script)));
    } else if (!arguments.isEmpty() && arguments.get(0).matches("[\\w./][\\w./+-]*")) {
      files.add(new Needed(Use.WRAPPED, arguments.get(0)));
    }
  }
}
