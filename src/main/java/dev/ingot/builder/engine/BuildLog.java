package dev.ingot.builder.engine;

import dev.ingot.builder.plan.Step;
import dev.ingot.check.general.HiddenFailures;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Progress;
import dev.ingot.system.Redactor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows what Podman or BuildKit prints: announces each step, and explains a failure. */
final class BuildLog {
  private static final int KEPT_LINES = 25;
  private static final int KEPT_LINE_LENGTH = 500;

  private static final Pattern INSTRUCTION =
      Pattern.compile("(\\[\\d+/\\d+] )?STEP \\d+/\\d+: |#\\d+ (\\[|exporting )");
  private static final Pattern BUILDKIT_OUTPUT = Pattern.compile("#\\d+ \\d+\\.\\d+( |$)");
  private static final Pattern CACHED = Pattern.compile("--> Using cache |#\\d+ CACHED");
  private static final Pattern NOISE =
      Pattern.compile("--> [0-9a-f]{11}|#\\d+ (sha256:|DONE |transferring |\\.\\.\\.)");

  /** The engine says that a step's program ran and failed. What follows only repeats the step. */
  private static final Pattern STEP_FAILED =
      Pattern.compile(
          "(?:(?:Error: )?(?:error )?building at STEP \"RUN .*exit status"
              + "|#\\d+ ERROR: .*exit code:) (\\d+)$",
          Pattern.DOTALL);

  private static final Pattern CONNECTION_LOST =
      Pattern.compile(
          "rpc error: code = (Internal|Unavailable) desc = .*(EOF|transport is closing)");

  private final Map<String, Step> markers;
  private final Redactor redactor;
  private final Progress progress;
  private final boolean verbose;
  private final List<Step> announced = new ArrayList<>();
  private final Deque<String> tail = new ArrayDeque<>();
  private final Map<Step, String> hidden = new LinkedHashMap<>();
  private @Nullable Step current;
  private @Nullable String exitStatus;
  private boolean reusedAStep;

  BuildLog(Map<String, Step> markers, Redactor redactor, Progress progress, boolean verbose) {
    this.redactor = redactor;
    this.markers = markers;
    this.progress = progress;
    this.verbose = verbose;
  }

  void accept(String line) {
    if (verbose) {
      progress.note(printable(line));
    }
    if (exitStatus != null) {
      return;
    }
    Matcher failed = STEP_FAILED.matcher(line);
    if (current != null && failed.lookingAt()) {
      exitStatus = failed.group(1);
    } else if (INSTRUCTION.matcher(line).lookingAt()) {
      begin(line);
    } else if (CACHED.matcher(line).lookingAt()) {
      reusedAStep |= current != null && !(current.action() instanceof Step.AddFiles);
      if (current != null && !verbose) {
        progress.note("    unchanged, so reused");
      }
    } else if (!NOISE.matcher(line).lookingAt()) {
      Matcher prefix = BUILDKIT_OUTPUT.matcher(line);
      String text = printable(prefix.lookingAt() ? line.substring(prefix.end()) : line);
      keep(text);
      if (current != null && text.length() <= KEPT_LINE_LENGTH) {
        Step step = current;
        step.usersScript()
            .flatMap(script -> HiddenFailures.find(script, text))
            .ifPresent(failure -> hidden.putIfAbsent(step, failure));
      }
    }
  }

  boolean reusedAStep() {
    return reusedAStep;
  }

  /** Call after a build that succeeded. */
  void warnOfHiddenFailures() {
    hidden.forEach(
        (step, failure) ->
            progress.warn("%s: %s. %s".formatted(step.location(), failure, HiddenFailures.REMEDY)));
  }

  /** Whether the client lost its connection to BuildKit, which can happen on a busy machine. */
  boolean lostConnection() {
    return exitStatus == null && !tail.isEmpty() && CONNECTION_LOST.matcher(tail.getLast()).find();
  }

  /** Why the build failed, and who must act. */
  Failure failure() {
    String output = String.join("\n", tail);
    String shown = output.isEmpty() ? "" : "\n" + output.indent(2).stripTrailing();
    Optional<String> externalCause = BuildErrorClassifier.find(output);
    String advice = externalCause.map(cause -> "\n" + cause).orElse("");
    if (current == null) {
      return Failure.environment("the engine could not build the image:" + shown + advice);
    }
    // Files that cannot be added are the profile's fault; a program that never ran is not.
    boolean stepAtFault = exitStatus != null || current.action() instanceof Step.AddFiles;
    return new Failure(
        stepAtFault && externalCause.isEmpty() ? FailureKind.IMAGE : FailureKind.ENVIRONMENT,
        "%s: the step \"%s\" failed%s%s%s"
            .formatted(
                current.location(),
                current.name(),
                exitStatus == null ? "" : " with exit status " + exitStatus,
                shown.isEmpty() ? ", and printed nothing" : ":" + shown,
                advice),
        null);
  }

  private void begin(String instruction) {
    Step step =
        markers.entrySet().stream()
            .filter(marker -> instruction.contains(marker.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
    // BuildKit names a step again when it returns to it.
    if (step == null || !step.equals(current)) {
      tail.clear();
    }
    current = step;
    if (step != null && !announced.contains(step)) {
      announced.add(step);
      int number = List.copyOf(markers.values()).indexOf(step) + 1;
      progress.note("[%d/%d] %s".formatted(number, markers.size(), step.name()));
    }
  }

  private void keep(String line) {
    if (line.isBlank()) {
      return;
    }
    if (tail.size() == KEPT_LINES) {
      tail.removeFirst();
    }
    tail.addLast(
        line.length() <= KEPT_LINE_LENGTH ? line : line.substring(0, KEPT_LINE_LENGTH) + "...");
  }

  /** What a terminal would end up showing, without control sequences or secrets. */
  private String printable(String line) {
    String text = line.stripTrailing();
    return redactor.redact(text.substring(text.lastIndexOf('\r') + 1));
  }
}
