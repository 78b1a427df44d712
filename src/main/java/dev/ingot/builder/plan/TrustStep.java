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
 * Installs CA certificates in a rendered Containerfile, which cannot inspect its base and so must
 * run the base's own update command. The step comes first, so that the others work behind a proxy.
 */
public final class TrustStep {

  private TrustStep() {}

  /** The same plan, with a step that installs the finish's certificates. */
  public static Plan in(Plan plan) {
    List<Located<CaCertificate>> roots = plan.finish().certificates();
    if (roots.isEmpty()) {
      return plan;
    }
    Map<String, Step.Input> inputs = new HashMap<>();
    for (Located<CaCertificate> root : roots) {
      String name = root.value().fileName() + ".crt";
      inputs.put(name, Step.Bytes.of("certificates/" + name, root.value().pem()));
    }
    Step.Run run =
        Step.Run.script(
                "trust.sh",
                TrustStoreLayout.DEBIAN.anchors(),
                TrustStoreLayout.DEBIAN.bundle(),
                TrustStoreLayout.RED_HAT.anchors(),
                TrustStoreLayout.RED_HAT.bundle())
            .withInputs(inputs);
    String names =
        roots.stream().map(root -> root.value().name()).collect(Collectors.joining(", "));
    List<Step> steps = new ArrayList<>(plan.foundation().steps());
    steps.add(0, new Step("trust: " + Step.summary(names), roots.get(0).location(), run));
    return plan.withFoundation(TrustVariables.withOverrides(plan.foundation().buildEnv()), steps);
  }
}
