package dev.ingot.builder.plan;

import dev.ingot.profile.Python;
import dev.ingot.profile.lock.Lock;
import dev.ingot.profile.lock.Requests;
import dev.ingot.system.Resources;
import dev.ingot.yaml.SourceLocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a foundation to a lock. Each step gets the pins among its inputs, which puts them into the
 * fingerprint. A step can ignore them, so a last one compares what was installed.
 */
public final class LockSteps {

  private static final String SCRIPT = "lock.sh";
  private static final String PYTHON = Python.PROGRAMS + "/python3";

  private final Lock lock;
  private final Map<String, Step.Input> pins;

  private LockSteps(Lock lock) {
    this.lock = lock;
    this.pins =
        Map.of(
            "locked-packages", lines(lock.packages().stream()),
            "locked-pip", lines(lock.pip().stream()),
            "locked-apt.conf",
                Step.Bytes.of("Dir::Etc::Preferences \"" + Step.INPUTS + "/locked-apt.pref\";\n"),
            "locked-apt.pref", aptPreferences(lock.packages()));
  }

  public static Plan in(Plan plan, Optional<Lock> lock) {
    return lock.filter(it -> Requests.goBeyondTheBase(it.asked()) || it.base().isEmpty())
        .map(it -> new LockSteps(it).hold(recording(plan)))
        .orElse(plan);
  }

  /**
   * The same plan, but that the packages of stages that are thrown away, such as a driver's
   * sources, are listed too.
   */
  public static Plan recording(Plan plan) {
    return withSteps(
        plan,
        plan.foundation().buildEnv(),
        plan.foundation().steps().stream().map(LockSteps::recording));
  }

  private static Step recording(Step step) {
    if (!(step.action() instanceof Step.BuilderStage stage)) {
      return step;
    }
    Step.Run wrapper = Step.Run.script(SCRIPT, List.of("aside", Step.BuilderStage.MADE));
    List<String> command =
        Stream.concat(wrapper.command().stream(), stage.run().command().stream()).toList();
    Step.Run run =
        new Step.Run(command, stage.run().inputs(), stage.run().remark())
            .withInputs(wrapper.inputs());
    return new Step(step.name(), step.location(), new Step.BuilderStage(run));
  }

  /** Prints what a lock pins, in an image. */
  public static List<String> listing() {
    return List.of(
        "/bin/sh", "-c", Resources.text(LockSteps.class, SCRIPT), SCRIPT, "list", PYTHON);
  }

  private Plan hold(Plan plan) {
    SourceLocation location = plan.finish().location();
    List<Step> steps = new ArrayList<>(plan.foundation().steps());
    if (lock.base().isEmpty()) {
      // A bootstrap has the packages of the day on which it was made.
      steps.add(
          new Step(
              "the base's packages, as locked",
              location,
              Step.Run.script("apt.sh", List.of("align"))));
    }
    steps.add(
        new Step(
            "comparing with the lock",
            location,
            Step.Run.script(SCRIPT, List.of("check", PYTHON))));
    Map<String, String> env = new LinkedHashMap<>(plan.foundation().buildEnv());
    env.putIfAbsent("APT_CONFIG", Step.INPUTS + "/locked-apt.conf");
    return withSteps(plan, env, steps.stream().map(this::pinned));
  }

  private Step pinned(Step step) {
    Step.Action action = step.action();
    if (action instanceof Step.Run run) {
      action = run.withInputs(pins);
    } else if (action instanceof Step.BuilderStage stage) {
      action = new Step.BuilderStage(stage.run().withInputs(pins));
    }
    return new Step(step.name(), step.location(), action);
  }

  private static Plan withSteps(Plan plan, Map<String, String> env, Stream<Step> steps) {
    return new Plan(plan.name(), new Plan.Foundation(env, steps.toList()), plan.finish());
  }

  /** For each version the first entry that matches counts. Above 1000, apt also downgrades. */
  private static Step.Bytes aptPreferences(List<String> packages) {
    String entry = "Package: %s\nPin: version %s\nPin-Priority: %d\n";
    List<String[]> pins = packages.stream().map(pin -> pin.split("=", 2)).toList();
    return lines(
        Stream.concat(
            pins.stream().map(pin -> entry.formatted(pin[0], pin[1], 1001)),
            pins.stream().map(pin -> entry.formatted(pin[0], "*", -1))));
  }

  private static Step.Bytes lines(Stream<String> lines) {
    return Step.Bytes.of(lines.map(line -> line + "\n").collect(Collectors.joining()));
  }
}
