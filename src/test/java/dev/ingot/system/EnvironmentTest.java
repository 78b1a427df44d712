package dev.ingot.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
  @Test
  void keepsStateUnderIngotHomeElseXdgElseTheHomeDirectory() {
    assertThat(state("/i", "/x")).isEqualTo("/i/state");
    assertThat(state("", "/x")).isEqualTo("/x/ingot");
    assertThat(state("", "")).isEqualTo("/h/.local/state/ingot");
  }

  @Test
  void neverPrintsAValue() {
    assertThat(new Environment(Map.of("TOKEN", "hunter2")).toString()).doesNotContain("hunter2");
  }

  private static String state(String ingotHome, String xdg) {
    return new Environment(Map.of("HOME", "/h", "INGOT_HOME", ingotHome, "XDG_STATE_HOME", xdg))
        .stateDirectory()
        .toString();
  }
}
