package dev.ingot.builder.plan;

import dev.ingot.profile.Profile;
import dev.ingot.yaml.Located;
import java.util.List;
import java.util.Map;

/** One step for each item of a profile's {@code run}. */
final class RunSteps {
  private static final int MAX_INLINE_LENGTH = 500;

  private RunSteps() {}

  static List<Step> of(Profile profile) {
    return profile.foundation().run().stream().map(RunSteps::step).toList();
  }

  private static Step step(Located<String> item) {
    String script = item.value();
    boolean inline = script.lines().count() == 1 && script.length() <= MAX_INLINE_LENGTH;
    Step.Run run =
        inline
            ? new Step.Run(List.of("/bin/sh", "-ec", script), Map.of(), "")
            : new Step.Run(
                List.of("/bin/sh", "-e", Step.INPUTS + "/run.sh"),
                Map.of("run.sh", Step.Bytes.of(script)),
                script);
    return new Step("run: " + StepNames.of(script), item.location(), run);
  }
}
