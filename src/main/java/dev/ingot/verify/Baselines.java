package dev.ingot.verify;

import dev.ingot.check.Check;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.verify.probe.Fragment;
import dev.ingot.verify.probe.ProbeRun;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a machine looked before a run, for each check that judges only what changed since. */
record Baselines(Map<String, Fragment.Outcome> byCheck) {
  static final Baselines NONE = new Baselines(Map.of());

  static Baselines take(Visit visit, Site site) {
    Map<String, Fragment.Outcome> taken = new HashMap<>();
    visit
        .suite()
        .checks()
        .forEach(
            (id, definition) -> {
              Check check = definition.check().in(visit.context());
              if (check.baseline().isPresent()
                  && !visit.leftOut().containsKey(id)
                  && site.foregone().apply(definition).isEmpty()) {
                Site.Placement outside =
                    new Site.Placement(Probe.Scope.MACHINE, definition.stage(), check.probe());
                new ProbeRun(visit.invocation())
                    .run(
                        site.shells().apply(outside),
                        List.of(new Fragment(check.baseline().get(), definition.timeout(), false)),
                        outcome -> taken.put(id, outcome));
              }
            });
    return new Baselines(taken);
  }

  /** Why the check cannot be judged: it needs a baseline, and has none that is whole. */
  Optional<Finding> lack(String id, Check check) {
    return check
        .baseline()
        .flatMap(script -> byCheck.getOrDefault(id, Fragment.Outcome.lost("no answer")).trouble())
        .map(trouble -> Finding.error("cannot tell what was there before the run: %s", trouble));
  }

  Check complete(String id, Check check) {
    Fragment.Outcome before = byCheck.get(id);
    return before == null ? check : check.since(before.output());
  }
}
