package dev.ingot.check.suite;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Groups a suite's hardware checks by the smallest machine that can run them. */
public final class Matrix {
  /**
   * One job.
   *
   * @param vendor null, with a count of 0, if any machine will do
   */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Row(String profile, List<String> checks, @Nullable String vendor, int count) {}

  private record Size(String vendor, int count) {
    boolean holds(Size other) {
      return other.count == 0 || (vendor.equals(other.vendor) && count >= other.count);
    }
  }

  private final Suite suite;
  private final Map<String, Size> sizes = new HashMap<>();

  private Matrix(Suite suite) {
    this.suite = suite;
  }

  /** Smallest first. With {@code all}, checks that say "default: false" are among them. */
  public static List<Row> rows(String profile, Suite suite, boolean all) {
    Matrix matrix = new Matrix(suite);
    Map<Size, List<String>> groups =
        new TreeMap<>(Comparator.comparing(Size::vendor).thenComparingInt(Size::count));
    suite
        .checks()
        .forEach(
            (id, check) -> {
              if (check.stage() == Stage.HARDWARE && (all || check.byDefault())) {
                groups.computeIfAbsent(matrix.sizeOf(id), size -> new ArrayList<>()).add(id);
              }
            });
    // What looks for the harm that other checks do is needed wherever they run.
    List<String> lookouts =
        groups.values().stream().flatMap(List::stream).filter(matrix::runsLast).toList();
    groups.forEach(
        (size, ids) ->
            lookouts.stream()
                .filter(id -> !ids.contains(id) && size.holds(matrix.sizeOf(id)))
                .forEach(ids::add));
    List<Row> rows = new ArrayList<>();
    groups.forEach(
        (size, ids) ->
            rows.add(
                new Row(profile, ids, size.count() == 0 ? null : size.vendor(), size.count())));
    return rows;
  }

  private boolean runsLast(String id) {
    return requireNonNull(suite.checks().get(id))
        .check()
        .probe()
        .options()
        .contains(Probe.Option.LAST);
  }

  /** {@code --only} brings a check's needs along, so its machine must fit those too. */
  private Size sizeOf(String id) {
    Size known = sizes.get(id);
    if (known != null) {
      return known;
    }
    CheckDefinition check = requireNonNull(suite.checks().get(id));
    Size size =
        check
            .check()
            .probe()
            .cards()
            .or(suite::accelerator)
            .map(cards -> new Size(cards.vendor().name(), cards.count()))
            .orElse(new Size("", 0));
    for (String need : check.needs()) {
      Size needed = sizeOf(need);
      size = needed.count() > size.count() ? needed : size;
    }
    sizes.put(id, size);
    return size;
  }
}
