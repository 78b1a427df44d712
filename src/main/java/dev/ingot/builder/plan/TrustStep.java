package dev.ingot.builder.plan;

import dev.ingot.trust.CaCertificate;
import dev.ingot.trust.TrustStoreLayout;
import dev.ingot.trust.TrustVariables;
import dev.ingot.yaml.Located;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Trust for a rendered Containerfile, which cannot look into its base and so has to run the base's
 * own update command. It comes first, so that the other steps can reach through a proxy.
 */
public final class TrustStep {
  private static final String SCRIPT = "trust.sh";

  private TrustStep() {}

  /** The same plan, with its roots moved from the finish to a step. */
  public static Plan in(Plan plan) {
    List<Located<CaCertificate>> roots = plan.finish().roots();
    if (roots.isEmpty()) {
      return plan;
    }
    Map<String, Step.Input> inputs = new HashMap<>();
    roots.forEach(
        root -> inputs.put(root.value().fileName() + ".crt", Step.Bytes.of(root.value().pem())));
    List<String> places =
        List.of(
            TrustStoreLayout.DEBIAN.anchors(),
            TrustStoreLayout.DEBIAN.bundle(),
            TrustStoreLayout.RED_HAT.anchors(),
            TrustStoreLayout.RED_HAT.bundle());
    String names =
        roots.stream().map(root -> root.value().name()).collect(Collectors.joining(", "));
    List<Step> steps = new ArrayList<>(plan.foundation().steps());
    steps.add(
        0,
        new Step(
            "trust: " + StepNames.of(names),
            roots.get(0).location(),
            Step.Run.script(SCRIPT, places).withInputs(inputs)));
    return new Plan(
        plan.name(),
        new Plan.Foundation(TrustVariables.and(plan.foundation().buildEnv()), steps),
        plan.finish());
  }
}
