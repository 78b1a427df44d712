package dev.ingot.check.kernellog;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.Blame;
import dev.ingot.check.Finding;
import dev.ingot.check.Status;
import dev.ingot.system.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Summarises the lines that matched as one finding, in bounded memory. */
final class MatchSummary {
  private static final int MAX_KINDS = 100;
  private static final int MAX_DEVICES = 4;

  /** Small enough that reports need not truncate the summary. It leaves room for a warning. */
  private static final int MAX_NAMED = 4;

  private static final int MAX_NAMED_FAULTS = 2;
  private static final int QUOTED_FOR_EACH_KIND = 3;

  /** Gaudi's lines may give both an index and an address, and must count as one card. */
  private static final List<Pattern> DEVICE =
      List.of(
          Pattern.compile("(?<= )(?:hl|accel)\\d{1,3}\\b"),
          Pattern.compile("\\p{XDigit}{4}:\\p{XDigit}{2}:\\p{XDigit}{2}(?:\\.[0-7])?"));

  private final Map<String, Group> groups = new LinkedHashMap<>();
  private long ignored;

  void ignore() {
    ignored++;
  }

  void add(Rule.Match match) {
    // Past the limit a rule's variants share one entry, so that a fault is still never dropped.
    boolean room = groups.size() < MAX_KINDS || groups.containsKey(match.summary());
    String summary = room ? match.summary() : match.rule().summary().replace("$1", "(others)");
    groups.computeIfAbsent(summary, key -> new Group(match.rule(), key)).add(match);
  }

  /** The verdict on {@code scope}, such as "12 lines of dmesg". */
  Finding finding(String scope, Blame kernelOwner) {
    String ignoredNote = ignored == 0 ? "" : " (%d ignored)".formatted(ignored);
    if (groups.isEmpty()) {
      // Without a quote of its own, a report would show the whole log.
      return Finding.pass("no fault in %s%s", scope, ignoredNote).quoting(scope);
    }
    List<Group> all =
        groups.values().stream()
            .sorted(
                Comparator.comparing((Group each) -> each.rule.status())
                    .thenComparing(each -> !each.rule.prominent()))
            .toList();
    List<Group> named =
        Stream.concat(
                all.stream().filter(Group::isFault).limit(MAX_NAMED_FAULTS),
                all.stream().filter(each -> !each.isFault()))
            .limit(MAX_NAMED)
            .toList();
    String summary =
        named.stream().map(Group::toString).collect(joining("; "))
            + (named.size() < all.size() ? "; and " + (all.size() - named.size()) + " more" : "")
            + ignoredNote;
    Rule worst = all.get(0).rule;
    Optional<Rule> software = softwareAtFault(all.stream().map(each -> each.rule).toList());
    return (worst.status() == Status.FAIL
            ? Finding.fail("%s", summary)
            : Finding.warn("%s", summary))
        .blaming(software.isPresent() ? kernelOwner : Blame.HOST)
        .remedy(software.orElse(worst).remedy())
        .quoting(all.stream().flatMap(each -> each.quoted.stream()).collect(joining("\n")) + "\n");
  }

  /** A missing firmware file only warns, as many are optional, unless a card fails to start. */
  private static Optional<Rule> softwareAtFault(List<Rule> rules) {
    boolean unexplained = rules.stream().anyMatch(rule -> rule.cause() == Rule.Cause.EITHER);
    return rules.stream()
        .filter(rule -> rule.cause() == Rule.Cause.SOFTWARE)
        .filter(rule -> unexplained || rule.status() == Status.FAIL)
        .findFirst();
  }

  /** All matches with the same summary. */
  private static final class Group {
    private final Rule rule;
    private final String summary;
    private final Set<String> devices = new LinkedHashSet<>();
    private final List<String> quoted = new ArrayList<>();
    private final Map<Integer, Long> byPattern = new HashMap<>();

    Group(Rule rule, String summary) {
      this.rule = rule;
      this.summary = summary;
    }

    boolean isFault() {
      return rule.status() == Status.FAIL;
    }

    void add(Rule.Match match) {
      byPattern.merge(match.pattern(), 1L, Long::sum);
      if (quoted.size() < QUOTED_FOR_EACH_KIND && !match.line().isEmpty()) {
        quoted.add(Text.shorten(match.line(), 300));
      }
      if (devices.size() <= MAX_DEVICES) {
        DEVICE.stream()
            .map(form -> form.matcher(match.line()))
            .filter(Matcher::find)
            .findFirst()
            .ifPresent(device -> devices.add(device.group()));
      }
    }

    @Override
    public String toString() {
      // One event can log several lines, but it matches each pattern only once.
      long times = Collections.max(byPattern.values());
      List<String> notes = new ArrayList<>(devices.stream().limit(MAX_DEVICES).toList());
      if (devices.size() > MAX_DEVICES) {
        notes.add("more");
      }
      if (times > 1) {
        notes.add(times + " times");
      }
      return notes.isEmpty() ? summary : summary + " (" + String.join(", ", notes) + ")";
    }
  }
}
