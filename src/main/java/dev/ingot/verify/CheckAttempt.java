package dev.ingot.verify;

import dev.ingot.check.Blame;
import dev.ingot.check.Check;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.system.SafeFiles;
import dev.ingot.verify.probe.Fragment;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One try of one check: gathers the outcome of each of its fragments, and then judges. */
final class CheckAttempt {
  private final Check check;
  private final Probe probe;
  private final Blame kernelOwner;
  private final Map<Probe.Scope, Fragment.Outcome> outcomes = new EnumMap<>(Probe.Scope.class);
  private Duration took = Duration.ZERO;

  CheckAttempt(Check check, Probe probe, Blame kernelOwner) {
    this.check = check;
    this.probe = probe;
    this.kernelOwner = kernelOwner;
  }

  /** The finding, once the last outcome is in. The outputs are then let go. */
  Optional<Finding> add(Probe.Scope side, Fragment.Outcome outcome) {
    outcomes.put(side, outcome);
    took = took.plus(outcome.took());
    if (outcomes.size() < probe.fragments().size()) {
      return Optional.empty();
    }
    Map<Probe.Scope, Output> outputs = new EnumMap<>(Probe.Scope.class);
    outcomes.forEach((each, result) -> outputs.put(each, result.output()));
    Evidence evidence = new Evidence(outputs, kernelOwner);
    Finding finding =
        outcomes.values().stream()
            .flatMap(result -> result.trouble().stream())
            .findFirst()
            .map(trouble -> Finding.error("%s", trouble))
            .orElseGet(() -> judge(evidence));
    outcomes.clear();
    outputs.values().forEach(output -> output.rest().ifPresent(SafeFiles::deleteTree));
    boolean quotesAll =
        finding.quote().isEmpty() && !probe.options().contains(Probe.Option.PRIVATE_OUTPUT);
    return Optional.of(quotesAll ? finding.quoting(evidence.text()) : finding);
  }

  Duration took() {
    return took;
  }

  private Finding judge(Evidence evidence) {
    try {
      Finding finding = check.judge(evidence);
      return probe
          .cards()
          .map(
              needed ->
                  evidence.cards(needed.vendor()).excusing(finding, needed.count(), kernelOwner))
          .orElse(finding);
    } catch (RuntimeException e) {
      // Output in a form that a judge did not foresee costs that check alone.
      return Finding.error(
          "cannot judge the output: %s", Objects.requireNonNullElse(e.getMessage(), e));
    }
  }
}
