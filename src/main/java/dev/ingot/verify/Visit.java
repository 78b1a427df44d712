package dev.ingot.verify;

import dev.ingot.check.Accelerator;
import dev.ingot.check.CheckContext;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Stage;
import dev.ingot.check.Vendor;
import dev.ingot.check.suite.Suite;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.probe.Shell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a run brings to each target.
 *
 * @param subject empty for a bare machine
 * @param leftOut the reason for each check that is not selected
 * @param sudo whether a machine's own shell runs through {@code sudo -n}
 */
public record Visit(
    Invocation invocation,
    Suite suite,
    Optional<ImageUnderTest> subject,
    Map<String, String> leftOut,
    Grants grants,
    boolean sudo) {

  /** The image, for a target that means nothing without one. */
  public ImageUnderTest image(String target) {
    return subject.orElseThrow(
        () ->
            Failure.input(
                "--on %s needs an IMAGE. Name one, or check this machine with --on host"
                    .formatted(target)));
  }

  public CheckContext context() {
    return subject.map(ImageUnderTest::context).orElse(CheckContext.BARE);
  }

  public Stream<CheckDefinition> selected() {
    return suite.checks().entrySet().stream()
        .filter(check -> !leftOut.containsKey(check.getKey()))
        .map(Map.Entry::getValue);
  }

  /** What to ask a scheduler for: of each vendor's cards, the most that a selected check needs. */
  public Map<Vendor, Integer> cards() {
    return selected()
        .filter(check -> check.stage() == Stage.HARDWARE)
        .flatMap(check -> check.check().probe().cards().or(suite::accelerator).stream())
        .collect(
            Collectors.toMap(
                Accelerator::vendor, Accelerator::count, Math::max, LinkedHashMap::new));
  }

  /** The words that start a machine's own shell, reading its script from standard input. */
  public List<String> machineShell() {
    return sudo ? List.of("sudo", "-n", "/bin/sh", "-s") : Shell.PLAIN;
  }
}
