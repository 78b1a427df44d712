package dev.ingot.verify.slurm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A line of {@code sinfo}.
 *
 * @param state such as idle, mixed, drained or down*, where the star says that it does not respond
 * @param gres such as {@code gpu:a100:8(S:0-1),nic:2}
 */
record SlurmNode(String name, String partition, String state, String gres, String reason) {
  static final String FORMAT = "--format=%N|%P|%T|%G|%E";

  private static final Pattern USABLE =
      Pattern.compile("(idle|mixed|allocated|completing|planned|reserved|maint)[^*]*");
  private static final Pattern RESOURCE = Pattern.compile("([^:]+):(?:.*:)?([0-9]{1,6})");

  static List<SlurmNode> parseAll(String listing) {
    return listing
        .lines()
        .map(line -> line.strip().split("\\|", 5))
        .filter(row -> row.length == 5)
        .map(row -> new SlurmNode(row[0], row[1], row[2], row[3], row[4]))
        .toList();
  }

  /** A star marks the default partition, which is selected by an empty name. */
  boolean isIn(String wanted) {
    return wanted.isEmpty() ? partition.endsWith("*") : partition.replace("*", "").equals(wanted);
  }

  boolean isIdle() {
    return state.equals("idle");
  }

  /** Why no job would start there, however long it waited. */
  Optional<String> whyUnusable() {
    if (USABLE.matcher(state).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        "the node is "
            + state.replace("*", ", and does not respond")
            + (reason.equals("none") || reason.isEmpty() ? "" : ": " + reason));
  }

  /** All of its cards, under the first of these names that it has, as {@code --gres} takes them. */
  Optional<String> cards(List<String> names) {
    Map<String, Integer> counts = new HashMap<>();
    Stream.of(gres.replaceAll("\\([^)]*\\)", "").split(","))
        .map(RESOURCE::matcher)
        .filter(Matcher::matches)
        .forEach(
            found -> counts.merge(found.group(1), Integer.parseInt(found.group(2)), Integer::sum));
    return names.stream()
        .filter(counts::containsKey)
        .findFirst()
        .map(kind -> kind + ":" + counts.get(kind));
  }
}
