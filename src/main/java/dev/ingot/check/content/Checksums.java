package dev.ingot.check.content;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.inventory.PathPattern;
import dev.ingot.system.Resources;
import dev.ingot.system.Text;
import dev.ingot.yaml.ListSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A comparison of installed files with the checksums of dpkg, rpm and each wheel's RECORD. */
public final class Checksums {
  /** Enough to read 20 GB at 25 MB/s. */
  public static final Duration TIMEOUT = Duration.ofMinutes(15);

  public static final Keys<List<PathPattern>> ALLOW =
      Keys.list(
          "allow",
          ListSchema.of(PathPattern.SCHEMA).distinct(),
          "Files and directories that may be missing or altered. * and ** are allowed.");

  private static final int NAMED = 3;
  private static final int QUOTED = 100;

  private final List<Damage> damage = new ArrayList<>();
  private final List<String> unknown = new ArrayList<>();
  private final Set<List<String>> overlaps = new LinkedHashSet<>();
  private int packages;
  private int wheels;
  private boolean complete;

  /** Reads the rows of {@link #script}, and ignores any others. */
  public Checksums(Output output, List<PathPattern> allowed) {
    output.forEachLine(line -> read(List.of(line.split("\t", 5))));
    damage.removeIf(each -> each.isHarmless() || isAllowed(each, allowed));
    damage.sort(
        Comparator.comparing((Damage each) -> !each.breaksOwner()).thenComparing(Damage::path));
  }

  /**
   * A script that compares what is in {@code scope}. It needs {@link Probe.Option#LONG_OUTPUT}.
   *
   * @param scope as checksums.sh describes it
   */
  public static String script(List<String> scope) {
    Stream<String> programs =
        Stream.of("dpkg.awk", "record.py").map(name -> Resources.text(Checksums.class, name));
    return Probe.script(
        Checksums.class, "checksums.sh", Stream.concat(programs, scope.stream()).toList());
  }

  /** A script that goes on to compare {@code scope} if {@code first} succeeds. */
  public static String after(String first, List<String> scope) {
    return "(\n%s\n) || exit\n%s".formatted(first, script(scope));
  }

  private void read(List<String> row) {
    switch (row.get(0) + "/" + row.size()) {
      case "damage/5" -> damage.add(Damage.of(row.subList(1, 5)));
      case "overlap/3" -> overlaps.add(row.subList(1, 3));
      case "unknown/2", "unknown/3", "unknown/4", "unknown/5" ->
          unknown.add(String.join(" ", row.subList(1, row.size())));
      case "compared/3" -> count(row.get(1));
      case "checksums/2" -> complete = true;
      default -> {}
    }
  }

  private void count(String kind) {
    if (kind.equals("wheel")) {
      wheels++;
    } else {
      packages++;
    }
  }

  private static boolean isAllowed(Damage damage, List<PathPattern> allowed) {
    if (damage.kind() == Damage.Kind.PACKAGE) {
      return false;
    }
    for (String spelling : damage.spellings()) {
      for (int end = spelling.length(); end > 0; end = spelling.lastIndexOf('/', end - 1)) {
        String path = spelling.substring(0, end);
        if (allowed.stream().anyMatch(pattern -> pattern.matches(path))) {
          return true;
        }
      }
    }
    return false;
  }

  /** For the packages that a profile names: a failure if one is broken, or else any doubt. */
  public Optional<Finding> againstNamed() {
    List<Damage> serious = damage.stream().filter(Damage::breaksOwner).toList();
    if (!serious.isEmpty()) {
      return Optional.of(explain(Finding.fail("%s", summary(serious)), serious));
    }
    return warning(
        damage.stream().filter(each -> each.problem() == Damage.Problem.UNREADABLE).toList());
  }

  /** For a whole image. */
  Finding finding() {
    return warning(damage).orElseGet(this::pass);
  }

  private Finding pass() {
    String compared =
        Stream.of(Text.count(packages, "package"), Text.count(wheels, "wheel"))
            .filter(count -> !count.startsWith("0"))
            .collect(joining(" and "));
    return compared.isEmpty()
        ? Finding.pass("nothing to compare: no package of dpkg or rpm, and no wheel")
        : Finding.pass("the files of %s match their checksums", compared).quoting(compared);
  }

  private Optional<Finding> warning(List<Damage> found) {
    if (!complete) {
      return Optional.of(Finding.error("the comparison of files with checksums ended early"));
    }
    if (!found.isEmpty()) {
      return Optional.of(explain(Finding.warn("%s", summary(found)), found));
    }
    if (!unknown.isEmpty()) {
      return Optional.of(
          Finding.warn("cannot compare the files of %s", Text.firstFew(unknown, NAMED))
              .remedy("Keep the packages' records, and the tools that read them, in the image.")
              .quoting(String.join("\n", unknown)));
    }
    return Optional.empty();
  }

  private String summary(List<Damage> found) {
    String files = Text.firstFew(found.stream().map(Damage::toString).toList(), NAMED);
    return files
        + overlaps.stream()
            .filter(pair -> found.stream().anyMatch(each -> each.owner().equals(pair.get(0))))
            .limit(NAMED)
            .map(
                pair ->
                    "; %s shares files with the RECORD of %s".formatted(pair.get(1), pair.get(0)))
            .collect(joining());
  }

  private Finding explain(Finding finding, List<Damage> found) {
    return finding
        .remedy(
            "A step or the base removed or overwrote these files. If that is intended, list them"
                + " under this check's \"allow\".")
        .quoting(
            Stream.concat(unknown.stream(), found.stream().map(Damage::toString))
                .limit(QUOTED)
                .collect(joining("\n")));
  }
}
