package dev.ingot.builder.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTest {
  private static final Environment VARIABLES = new Environment(Map.of("SHORT", "abc"));

  @Test
  void takesItsIdAndItsSourceInEitherOrder() {
    assertThat(Secret.read("id=a,env=SHORT", VARIABLES).text()).isEqualTo("abc");
    assertThat(Secret.read("env=SHORT,id=b", VARIABLES).id()).isEqualTo("b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2", "id=a", "id=../a,env=SHORT", "id=a,env=hunter2", "id=a,src=/"})
  void refusesABadOptionWithoutRepeatingIt(String option) {
    assertThatThrownBy(() -> Secret.read(option, VARIABLES))
        .isInstanceOf(Failure.class)
        .hasMessageNotContaining("hunter2");
  }
}
