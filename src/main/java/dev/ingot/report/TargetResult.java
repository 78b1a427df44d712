package dev.ingot.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.ingot.check.Status;
import dev.ingot.check.measure.MeasureCheck;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * One run of a suite on one machine.
 *
 * @param name the target, as written after {@code --on}
 * @param options those of {@code verify} that changed what the checks faced, such as "--install".
 *     One that names an image or a file has its digest as the value: "--upgrade-from=sha256:..."
 * @param versions of the kernel, driver and firmware, for a machine of a fleet
 */
public record TargetResult(
    String name,
    String machine,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> options,
    @JsonSerialize(using = ToStringSerializer.class) @JsonDeserialize(converter = Time.class)
        Instant finished,
    Status status,
    double seconds,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> versions,
    List<CheckResult> checks) {

  /** How the option {@code --baseline} starts. */
  public static final String BASELINE = "--baseline=";

  /** Among the options of a run that was not as the image's user, as in Apptainer. */
  public static final String ANOTHER_USER = "as-another-user";

  public TargetResult {
    requireNonNull(name, "a target has no name");
    requireNonNull(machine, "a target has no machine");
    requireNonNull(finished, "a target has no time");
    options = Objects.requireNonNullElse(options, List.<String>of()).stream().sorted().toList();
    versions = new TreeMap<>(Objects.requireNonNullElse(versions, Map.of()));
    checks = List.copyOf(requireNonNull(checks, "a target has no checks"));
  }

  /** For a run that has just ended. */
  public static TargetResult of(
      String name, String machine, Instant started, List<CheckResult> checks) {
    Instant finished = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    Status status = Status.worst(checks.stream().map(CheckResult::status));
    return new TargetResult(
        name,
        machine,
        List.of(),
        finished,
        status,
        Duration.between(started, finished).toMillis() / 1000.0,
        Map.of(),
        checks);
  }

  public TargetResult withVersions(Map<String, String> newVersions) {
    return new TargetResult(name, machine, options, finished, status, seconds, newVersions, checks);
  }

  public TargetResult withOptions(List<String> newOptions) {
    return new TargetResult(name, machine, newOptions, finished, status, seconds, versions, checks);
  }

  public TargetResult withChecks(List<CheckResult> newChecks) {
    Status worst = Status.worst(newChecks.stream().map(CheckResult::status));
    return new TargetResult(name, machine, options, finished, worst, seconds, versions, newChecks);
  }

  /** The options that changed what this check faced. A baseline matters only to benchmarks. */
  public List<String> optionsFor(CheckResult check) {
    boolean measures = MeasureCheck.TYPE.name().equals(check.type());
    return options.stream().filter(option -> measures || !option.startsWith(BASELINE)).toList();
  }

  /** The target and its options, for people: "vm --install". */
  public String title() {
    return (name + " " + String.join(" ", options))
        .replaceAll("(=sha256:\\p{XDigit}{12})\\p{XDigit}+", "$1")
        .strip();
  }

  public Instant started() {
    return finished.minusMillis(Math.round(Math.max(0, seconds) * 1000));
  }

  /**
   * Its SSH port, or empty for the default port. Behind one gateway, each port is another machine.
   */
  public String port() {
    return name.matches("ssh://.*:(?!22$)[0-9]+") ? name.substring(name.lastIndexOf(':') + 1) : "";
  }

  /** "container", "vm" or "machine". A pass in one kind says nothing about another. */
  public String kind() {
    return name.equals("container") || name.equals("vm") ? name : "machine";
  }

  /** Such as "ssh://" for a machine of a fleet, and otherwise empty. */
  public String scheme() {
    return name.contains("://") ? name.substring(0, name.indexOf("://") + 3) : "";
  }

  static final class Time extends StdConverter<String, Instant> {
    @Override
    public Instant convert(String text) {
      try {
        return OffsetDateTime.parse(text).toInstant();
      } catch (DateTimeParseException e) {
        throw new IllegalArgumentException("\"" + text + "\" is not a time", e);
      }
    }
  }
}
