package dev.ingot.profile;

import dev.ingot.check.suite.Suite;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Warns of scripts that succeed without doing what they appear to do. */
final class RunSlips {
  private static final String RUN = "run";

  /** The end of one command, and what could be the program of another. */
  private static final Pattern TWO_COMMANDS =
      Pattern.compile("(?!(?:then|do|else) )\\S*[^\\s&|;\\\\({,] [\\w/.!\\[]\\S*");

  private static final Pattern WRITES_MOUNTED_FILE =
      Pattern.compile(
          "(?m)^[^#\\n]*?(?:>|\\btee(?: +-\\S+)* ) *[\"']?(/etc/(?:hosts|hostname|resolv\\.conf))(?![\\w./-])");

  private RunSlips() {}

  static void warn(Mapping profile, Problems reading, Consumer<String> warnings) {
    List<Node> scripts = new ArrayList<>(profile.items(RUN));
    for (Node step : scripts) {
      Matcher write = WRITES_MOUNTED_FILE.matcher(step instanceof Scalar it ? it.text() : "");
      if (write.find()) {
        warnings.accept(
            "%s: the engine mounts its own %s during a step, so the image will not keep this change. Put the file under \"files\""
                .formatted(step.location(), write.group(1)));
      }
    }
    Mapping checks = profile.section(Suite.CHECKS.name());
    checks.entries().keySet().forEach(id -> checks.section(id).get(RUN).ifPresent(scripts::add));
    for (Node script : scripts) {
      reading.folds(script.location()).stream()
          .filter(fold -> TWO_COMMANDS.matcher(fold).matches())
          .findFirst()
          .ifPresent(
              fold ->
                  warnings.accept(
                      "%s: YAML joins these lines into one command, at \"%s\". Start the text with | to keep them apart, and end a line with \\ to continue it"
                          .formatted(script.location(), fold)));
    }
  }
}
