package dev.ingot.rig;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.ingot.system.Environment;
import java.util.Arrays;
import java.util.List;

/** What a test needs from the machine. A lack skips the test, but under CI=true it fails it. */
public final class Tools {
  private Tools() {}

  /** Requires programs on {@code PATH}. */
  public static void require(String... programs) {
    Environment environment = new Environment(System.getenv());
    List<String> missing =
        Arrays.stream(programs).filter(program -> environment.which(program).isEmpty()).toList();
    requireThat(
        missing.isEmpty(), String.join(", ", missing) + " (scripts/test --all installs it)");
  }

  /** Requires anything else, such as being root. */
  public static void requireThat(boolean met, String need) {
    if (met) {
      return;
    }
    if ("true".equals(System.getenv("CI"))) {
      fail("this test needs " + need);
    }
    abort("this test needs " + need);
  }
}
