package dev.ingot.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.ingot.system.Text;
import java.util.Comparator;
import java.util.stream.Stream;

/** The outcome of a check, worst first. */
public enum Status {
  /** The check failed. */
  FAIL,
  /** The check could not determine a result. Never counts as a pass. */
  ERROR,
  /** Works, but degraded. */
  WARN,
  /** The check passed. */
  PASS,
  /** Not applicable to this target, or not selected. */
  SKIP;

  public static Status worst(Stream<Status> statuses) {
    return statuses.min(Comparator.naturalOrder()).orElse(SKIP);
  }

  public boolean passed() {
    return this == PASS || this == WARN;
  }

  @JsonValue
  @Override
  public String toString() {
    return Text.enumName(this);
  }
}
