package dev.ingot.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.ingot.system.Text;
import java.util.Comparator;
import java.util.stream.Stream;

/** How a check ended, worst first. */
public enum Status {
  /** Seen not to hold. */
  FAIL,
  /** Could not be found out. Never counts as a pass. */
  ERROR,
  /** Works, but degraded. */
  WARN,
  /** Seen to hold. */
  PASS,
  /** Not for this target, or not selected. */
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
