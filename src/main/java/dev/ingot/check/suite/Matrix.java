package dev.ingot.check.suite;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ingot.check.Accelerator;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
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
    boolean fits(Size other) {
      return other.count == 0 || (vendor.equals(other.vendor) && count >= other.count);
    }
  }

  private final Suite suite;
  private final Map<String, Size> sizes = new HashMap<>();

  private Matrix(Suite suite) {
    this.suite = suite;
  }

  /** Smallest first. With {@code all}, checks that say "default: false" are included. */
  public static List<Row> rows(String profile, Suite suite, boolean all) {
    Matrix matrix = new Matrix(suite);
    Map<Size, List<String>> groups =
        new TreeMap<>(Comparator.comparing(Size::vendor).thenComparingInt(Size::count));
    for (var entry : suite.checks().entrySet()) {
      CheckDefinition check = entry.getValue();
      if (check.stage() == Stage.HARDWARE && (all || check.byDefault())) {
        groups
            .computeIfAbsent(matrix.sizeOf(entry.getKey()), size -> new ArrayList<>())
            .add(entry.getKey());
      }
    }
    // A check for faults that other checks trigger, such as kernel-log, belongs in every job.
    List<String> monitors =
        groups.values().stream().flatMap(List::stream).filter(matrix::runsLast).toList();
    List<Row> rows = new ArrayList<>();
    for (var group : groups.entrySet()) {
      Size size = group.getKey();
      Stream<String> added = monitors.stream().filter(id -> size.fits(matrix.sizeOf(id)));
      List<String> ids = Stream.concat(group.getValue().stream(), added).distinct().toList();
      rows.add(new Row(profile, ids, size.count() == 0 ? null : size.vendor(), size.count()));
    }
    return rows;
  }

  private boolean runsLast(String id) {
    Probe probe = requireNonNull(suite.checks().get(id)).check().probe();
    return probe.options().contains(Probe.Option.LAST);
  }

  /** {@code --only} also runs a check's needs, so the machine must be large enough for them. */
  private Size sizeOf(String id) {
    Size known = sizes.get(id);
    if (known != null) {
      return known;
    }
    CheckDefinition check = requireNonNull(suite.checks().get(id));
    Optional<Accelerator> cards = check.check().probe().cards().or(suite::accelerator);
    Size size = cards.map(it -> new Size(it.vendor().name(), it.count())).orElse(new Size("", 0));
    for (String need : check.needs()) {
      Size needed = sizeOf(need);
      size = needed.count() > size.count() ? needed : size;
    }
    sizes.put(id, size);
    return size;
  }
}
