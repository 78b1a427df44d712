package dev.ingot.verify;

import dev.ingot.check.Status;
import dev.ingot.system.Text;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A machine just before a watched command starts.
 *
 * @param obstacle why its checks end in an error even now
 */
record WatchBaseline(String target, Baselines baselines, Optional<String> obstacle) {
  private static final int NAMED = 3;

  static WatchBaseline of(Visit visit, Site site) {
    Baselines baselines = Baselines.take(visit, site);
    return new WatchBaseline(
        site.target(),
        baselines,
        new Verification(visit, site)
            .run(baselines, new EvidenceBudget()).checks().stream()
                .filter(check -> check.status() == Status.ERROR)
                .findFirst()
                .map(
                    check ->
                        check.summary() + "\n" + Objects.requireNonNullElse(check.remedy(), ""))
                .map(String::strip));
  }

  /** Spares the user a long run that can end in no verdict. */
  static Optional<String> warning(List<WatchBaseline> outsets) {
    List<WatchBaseline> blind = outsets.stream().filter(it -> it.obstacle().isPresent()).toList();
    String names = Text.firstFew(blind.stream().map(WatchBaseline::target).toList(), NAMED);
    return blind.stream()
        .findFirst()
        .flatMap(WatchBaseline::obstacle)
        .map(
            why ->
                "this run may not be judged on %s\n%s%s"
                    .formatted(names, blind.size() > 1 ? "On the first: " : "", why));
  }
}
