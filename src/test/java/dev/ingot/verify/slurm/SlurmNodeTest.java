package dev.ingot.verify.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.system.Environment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmNodeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gpu:8                                | gpu:8
      gpu:HL-225:8(S:0-1),nic:2            | gpu:8
      gpu:a100:2(S:0,2),gpu:v100:1(S:1)    | gpu:3
      gpu:1,gaudi:8                        | gaudi:8
      (null)                               | none
      """)
  void asksForAllOfANodesCards(String gres, String asked) {
    assertThat(node("idle", gres).cards(List.of("gaudi", "gpu")).orElse("none")).isEqualTo(asked);
  }

  @ParameterizedTest
  @CsvSource({
    "idle~,true",
    "mixed,true",
    "allocated+,true",
    "idle*,false",
    "draining,false",
    "down*,false",
    "inval,false"
  })
  void waitsOnlyForANodeThatCouldBecomeFree(String state, boolean waits) {
    assertThat(node(state, "gpu:1").whyUnusable().isEmpty()).isEqualTo(waits);
  }

  @ParameterizedTest
  @CsvSource({"idle~,true", "idle%,true", "idle!,true", "idle#,false", "mixed,false"})
  void knowsWhichNodesAJobWouldPowerOn(String state, boolean off) {
    assertThat(node(state, "gpu:1").isPoweredOff()).isEqualTo(off);
  }

  @ParameterizedTest
  @CsvSource({
    "idle, OTHER, --cpus-per-task=7 --mem=0",
    "mixed, OTHER, --cpus-per-task=7",
    "idle, SLURM_MEM_PER_CPU, --cpus-per-task=7",
    "idle, SRUN_CPUS_PER_TASK, --mem=0"
  })
  void asksForWhatIsFreeUnlessTheUserChose(String state, String variable, String options) {
    assertThat(node(state, "gpu:1").share(new Environment(Map.of(variable, "2"))))
        .containsExactly(options.split(" "));
  }

  private static SlurmNode node(String state, String gres) {
    return SlurmNode.parseAll("a notice\nn1|all*|%s|1/7/0/8|%s|why | not\n".formatted(state, gres))
        .get(0);
  }
}
