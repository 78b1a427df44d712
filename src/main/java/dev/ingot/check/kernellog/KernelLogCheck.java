package dev.ingot.check.kernellog;

import dev.ingot.check.Check;
import dev.ingot.check.CheckContext;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Kind;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.system.Text;
import dev.ingot.yaml.ScalarSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * The kernel must have logged no fault of any vendor's cards, or of the PCIe bus.
 *
 * @param before the end of each log when the run began
 */
public record KernelLogCheck(Optional<Since> since, ProfileRules own, Map<Log, Anchor> before)
    implements Check {
  /** Where the lines to judge begin. */
  enum Since {
    BOOT,
    RUN
  }

  public static final CheckType TYPE =
      CheckType.of(
          "kernel-log",
          Stage.HARDWARE,
          Keys.of(
              (since, own) -> new KernelLogCheck(since, own, Map.of()),
              Keys.optional(
                  "since",
                  ScalarSchema.oneOf(Since.class),
                  "Defaults to run for a container image, and to boot otherwise."),
              ProfileRules.KEYS));

  private static final String BANNER = "Linux version ";

  private static final String GET_ACCESS =
      "Use --sudo, set kernel.dmesg_restrict=0, or put the user in the group systemd-journal.";

  @Override
  public Check in(CheckContext context) {
    Since usual = context.kind().equals(Optional.of(Kind.CONTAINER)) ? Since.RUN : Since.BOOT;
    return new KernelLogCheck(Optional.of(since.orElse(usual)), own, before);
  }

  @Override
  public Optional<String> baseline() {
    return ofTheRun()
        ? Optional.of(script("tail", String.valueOf(Anchor.LINES)))
        : Optional.empty();
  }

  @Override
  public Check since(Output baseline) {
    return new KernelLogCheck(since, own, Anchor.read(baseline));
  }

  @Override
  public Probe probe() {
    Anchor ring = before.getOrDefault(Log.DMESG, Anchor.NONE);
    Anchor journal = before.getOrDefault(Log.JOURNAL, Anchor.NONE);
    return Probe.onMachine(
            ofTheRun() ? script("since", ring.lastWords(), journal.firstSecond()) : script("all"))
        .with(Probe.Option.LONG_OUTPUT)
        .with(Probe.Option.LAST);
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.machine();
    List<Log.Extent> logs =
        Stream.of(Log.values())
            .filter(log -> !ofTheRun() || before.containsKey(log))
            .map(log -> before.getOrDefault(log, Anchor.NONE).locateIn(log, output))
            .filter(extent -> extent.lines() > 0)
            .toList();
    if (output.exitCode() != 0 || logs.isEmpty()) {
      String why = output.stderr().isBlank() ? "" : ": " + Text.oneLine(output.stderr());
      return Finding.error("the kernel log is empty or cannot be read%s", why)
          .quoting("tried dmesg and journalctl -k")
          .remedy(GET_ACCESS);
    }
    Log.Extent first = logs.get(0);
    if (ofTheRun() ? first.isWhole() : logs.size() == 1) {
      return judge(first, true, evidence);
    }
    // The ring buffer wrapped. The journal may have the lines that it lost, but may also lag.
    Log.Extent last = logs.get(logs.size() - 1);
    boolean recovered = !ofTheRun() || last.isWhole();
    Finding left = judge(first, recovered, evidence);
    if (!recovered) {
      return left;
    }
    Finding kept = judge(last, true, evidence);
    return left.status().compareTo(kept.status()) < 0 ? left : kept;
  }

  private Finding judge(Log.Extent extent, boolean whole, Evidence evidence) {
    BuiltInRules rules = new BuiltInRules();
    MatchSummary tally = new MatchSummary();
    AtomicBoolean reachesBack = new AtomicBoolean(ofTheRun());
    extent.forEachNewLine(
        evidence.machine(),
        line -> {
          if (line.contains(BANNER)) {
            reachesBack.set(true);
          }
          if (own.ignores(line)) {
            tally.ignore();
          } else {
            own.match(line).or(() -> rules.match(line)).ifPresent(tally::add);
          }
        });
    if (!whole) {
      tally.add(new Rule.Match(Rule.LINES_LOST, 0, Rule.LINES_LOST.summary(), ""));
    }
    String scope = Text.count(extent.lines() - extent.old(), ofTheRun() ? "new line" : "line");
    String caveat = reachesBack.get() ? "" : ", which does not go back to the boot";
    return tally.finding(scope + " of " + extent.log().title() + caveat, evidence.kernelOwner());
  }

  private boolean ofTheRun() {
    return since.equals(Optional.of(Since.RUN));
  }

  private static String script(String... arguments) {
    return Probe.script(KernelLogCheck.class, "kernel-log.sh", List.of(arguments));
  }
}
