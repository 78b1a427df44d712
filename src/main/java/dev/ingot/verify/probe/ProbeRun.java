package dev.ingot.verify.probe;

import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Sh;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs fragments in one shell. If one of them kills that shell, only that fragment fails, and the
 * rest get a new shell.
 */
public record ProbeRun(Invocation invocation) {

  private static final Duration QUICK_TIMEOUT = Duration.ofMinutes(1);

  /** The output of one quick script of Ingot's own. Fails if the output is incomplete. */
  public Output output(Shell shell, String script) {
    return output(shell, new Fragment(script, QUICK_TIMEOUT, false));
  }

  public Output output(Shell shell, Fragment fragment) {
    List<Fragment.Outcome> outcomes = new ArrayList<>();
    run(shell, List.of(fragment), outcomes::add);
    Optional<String> error = outcomes.get(0).error();
    if (error.isPresent()) {
      throw Failure.environment(error.get());
    }
    return outcomes.get(0).output();
  }

  /** Passes on exactly one outcome for each fragment, in order, as soon as it is known. */
  public void run(Shell shell, List<Fragment> fragments, Consumer<Fragment.Outcome> outcomes) {
    List<Fragment> waiting = fragments;
    while (!waiting.isEmpty()) {
      String mark = Transcript.newMark();
      Transcript transcript =
          new Transcript(mark, waiting, () -> new Capture(invocation), outcomes);
      try {
        shell.run(script(mark, waiting), transcript);
      } catch (Failure e) {
        invocation.cleanup().throwIfStopping();
        transcript.finish(e.getMessage());
      }
      waiting = transcript.remaining();
    }
  }

  private static String script(String mark, List<Fragment> fragments) {
    StringBuilder script =
        new StringBuilder(Probe.script(ProbeRun.class, "probe.sh", List.of(mark)));
    for (int i = 0; i < fragments.size(); i++) {
      Fragment fragment = fragments.get(i);
      script.append(
          "fragment %d %d %d %s\n"
              .formatted(
                  i,
                  fragment.timeout().toSeconds(),
                  fragment.maxBytes() + 1,
                  Sh.quote(fragment.script())));
    }
    return script.append("exit 0\n").toString();
  }
}
