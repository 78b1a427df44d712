package dev.ingot.builder.plan;

import dev.ingot.profile.Python;
import dev.ingot.profile.lock.Lock;
import dev.ingot.profile.lock.Requests;
import dev.ingot.system.Resources;
import dev.ingot.yaml.SourceLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Applies a lock to a foundation. Each step gets the pins as inputs, which also puts them into the
 * fingerprint. A step can ignore them, so a final step compares what was installed with the lock.
 */
public final class LockSteps {

  private static final String SCRIPT = "lock.sh";
  private static final String PYTHON = Python.BIN + "/python3";

  private LockSteps() {}

  public static Plan in(Plan plan, Optional<Lock> lock) {
    return lock.filter(it -> Requests.addToBase(it.asked()) || it.base().isEmpty())
        .map(it -> apply(it, recording(plan)))
        .orElse(plan);
  }

  /**
   * The same plan, but builder stages also record what they install, such as a driver's sources.
   */
  public static Plan recording(Plan plan) {
    return plan.withFoundation(
        plan.foundation().buildEnv(),
        plan.foundation().steps().stream().map(LockSteps::recording).toList());
  }

  private static Step recording(Step step) {
    if (!(step.action() instanceof Step.BuilderStage stage)) {
      return step;
    }
    Step.Run run =
        Step.Run.script(SCRIPT, "record", Step.BuilderStage.OUTPUT)
            .withArguments(stage.run().command())
            .withInputs(stage.run().inputs());
    return new Step(step.name(), step.location(), new Step.BuilderStage(run));
  }

  /** The command that lists, in an image, everything that a lock pins. */
  public static List<String> listing() {
    return List.of(
        "/bin/sh", "-c", Resources.text(LockSteps.class, SCRIPT), SCRIPT, "list", PYTHON);
  }

  private static Plan apply(Lock lock, Plan plan) {
    SourceLocation location = plan.finish().location();
    List<Step> steps = new ArrayList<>(plan.foundation().steps());
    if (lock.base().isEmpty()) {
      // A bootstrapped base has whatever versions were current when it was created.
      steps.add(
          new Step("the base's packages, as locked", location, Step.Run.script("apt.sh", "align")));
    }
    steps.add(
        new Step("comparing with the lock", location, Step.Run.script(SCRIPT, "check", PYTHON)));
    Map<String, String> env = new LinkedHashMap<>(plan.foundation().buildEnv());
    env.putIfAbsent("APT_CONFIG", Step.INPUTS + "/locked-apt.conf");
    Map<String, Step.Input> pins = pins(lock);
    return plan.withFoundation(env, steps.stream().map(step -> withPins(step, pins)).toList());
  }

  private static Map<String, Step.Input> pins(Lock lock) {
    Map<String, Step.Input> pins = new HashMap<>();
    Map.of(
            "locked-packages",
            lines(lock.packages().stream()),
            "locked-pip",
            lines(lock.pip().stream()),
            "locked-apt.conf",
            "Dir::Etc::Preferences \"" + Step.INPUTS + "/locked-apt.pref\";\n",
            "locked-apt.pref",
            aptPreferences(lock.packages()))
        .forEach((name, text) -> pins.put(name, Step.Bytes.of("lock/" + name, text)));
    return pins;
  }

  private static Step withPins(Step step, Map<String, Step.Input> pins) {
    Step.Action action = step.action();
    if (action instanceof Step.Run run) {
      action = run.withInputs(pins);
    } else if (action instanceof Step.BuilderStage stage) {
      action = new Step.BuilderStage(stage.run().withInputs(pins));
    }
    return new Step(step.name(), step.location(), action);
  }

  /** apt uses the first entry that matches a version. A priority above 1000 allows downgrades. */
  private static String aptPreferences(List<String> packages) {
    String entry = "Package: %s\nPin: version %s\nPin-Priority: %d\n";
    List<String[]> pins = packages.stream().map(pin -> pin.split("=", 2)).toList();
    return lines(
        Stream.concat(
            pins.stream().map(pin -> entry.formatted(pin[0], pin[1], 1001)),
            pins.stream().map(pin -> entry.formatted(pin[0], "*", -1))));
  }

  private static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(Collectors.joining());
  }
}
