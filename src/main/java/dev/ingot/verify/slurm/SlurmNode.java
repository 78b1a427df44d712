package dev.ingot.verify.slurm;

import dev.ingot.system.Environment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A line of {@code sinfo}.
 *
 * @param state such as idle, mixed, drained or down*, where the star says that it does not respond
 * @param idleCpus those that no job has
 * @param gres such as {@code gpu:a100:8(S:0-1),nic:2}
 */
record SlurmNode(
    String name, String partition, String state, int idleCpus, String gres, String reason) {
  static final String FORMAT = "--format=%N|%P|%T|%C|%G|%E";

  private static final Pattern USABLE =
      Pattern.compile("(idle|mixed|allocated|completing|planned|reserved|maint)[^*]*");
  private static final Pattern RESOURCE = Pattern.compile("([^:]+):(?:.*:)?([0-9]{1,6})");

  private static final Pattern IDLE_CPUS = Pattern.compile("[0-9]+/([0-9]{1,6})/");

  static List<SlurmNode> parseAll(String listing) {
    return listing
        .lines()
        .map(line -> line.strip().split("\\|", 6))
        .filter(row -> row.length == 6)
        .map(row -> new SlurmNode(row[0], row[1], row[2], idleCpus(row[3]), row[4], row[5]))
        .toList();
  }

  /** The counts are of allocated, idle, other and all CPUs. */
  private static int idleCpus(String counts) {
    Matcher idle = IDLE_CPUS.matcher(counts);
    return idle.lookingAt() ? Integer.parseInt(idle.group(1)) : 0;
  }

  /** A star marks the default partition, which is selected by an empty name. */
  boolean isIn(String wanted) {
    return wanted.isEmpty() ? partition.endsWith("*") : partition.replace("*", "").equals(wanted);
  }

  boolean isIdle() {
    return state.equals("idle");
  }

  /**
   * Whether it is off, going off or about to, so that a job would start it, and in a cloud rent it.
   */
  boolean isPoweredOff() {
    return state.matches(".*[~%!]");
  }

  /** Asks for the CPUs and memory that go with all of its cards, unless the user's variables do. */
  List<String> share(Environment environment) {
    Set<String> set = environment.variables().keySet();
    List<String> options = new ArrayList<>();
    if (idleCpus > 1 && set.stream().noneMatch(it -> it.matches("(SLURM|SRUN)_CPUS_PER_.*"))) {
      options.add("--cpus-per-task=" + idleCpus);
    }
    // It means all of the memory, for which a node with another job would make this one wait.
    if (state.startsWith("idle") && set.stream().noneMatch(it -> it.startsWith("SLURM_MEM_PER_"))) {
      options.add("--mem=0");
    }
    return options;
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
