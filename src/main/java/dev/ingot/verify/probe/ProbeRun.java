package dev.ingot.verify.probe;

import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Lines;
import dev.ingot.system.RunningProcess;
import dev.ingot.system.Sh;
import dev.ingot.system.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Runs fragments in one shell. If one of them takes that shell down, the rest get a new one, so
 * that it costs that fragment alone.
 */
public record ProbeRun(Invocation invocation) {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration QUESTION_LIMIT = Duration.ofMinutes(1);

  /** The output of one quick script of Ingot's own. It fails unless that arrives whole. */
  public Output ask(Shell shell, String script) {
    return ask(shell, new Fragment(script, QUESTION_LIMIT, false));
  }

  public Output ask(Shell shell, Fragment fragment) {
    List<Fragment.Outcome> outcomes = new ArrayList<>();
    run(shell, List.of(fragment), outcomes::add);
    Optional<String> trouble = outcomes.get(0).trouble();
    if (trouble.isPresent()) {
      throw Failure.environment(trouble.get());
    }
    return outcomes.get(0).output();
  }

  /** Hands over exactly one outcome for each fragment, in order, as soon as it is known. */
  public void run(Shell shell, List<Fragment> fragments, Consumer<Fragment.Outcome> outcomes) {
    List<Fragment> waiting = fragments;
    while (!waiting.isEmpty()) {
      // Random, so that no output is taken for a marker.
      String mark = "ingot-" + UUID.randomUUID();
      Transcript transcript =
          new Transcript(mark, waiting, () -> new Capture(invocation), outcomes);
      try {
        shell.run(script(mark, waiting), child -> read(child, transcript));
      } catch (Failure e) {
        invocation.cleanup().throwIfStopping();
        transcript.finish(e.getMessage());
      }
      waiting = transcript.remaining();
    }
  }

  private static void read(RunningProcess child, Transcript transcript) {
    child.stopAfter(START_LIMIT);
    try {
      Lines.forEach(child.stdout(), line -> transcript.accept(line).ifPresent(child::stopAfter));
    } catch (IOException e) {
      child.close(); // The transcript is cut short, and knows it.
    }
    int exitCode = child.waitFor();
    String said = Text.oneLine(child.stderr());
    transcript.finish(
        child.timedOut() ? "no answer in time" : said.isEmpty() ? "exit status " + exitCode : said);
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
