package dev.ingot.check.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.check.Stage;
import dev.ingot.rig.Judge;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Anyone can write a label. */
class ChecksLabelTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          nonsense => not valid JSON
          [] => not of version 1
          {"version": 2} => not of version 1
          {"version": 1, "checks": {"a": {"type": "later"}}} => unknown type "later"
          {"version": 1, "mounts": ["/:/host"]} => unknown key "mounts"
          {"version": 1, "accelerator": {"vendor": "--privileged"}} => unknown value
          {"version": 1, "checks": {"a": {"type": "devices", "vendor": "rocm", "count": "1; reboot"}}} => expected a whole number
          """)
  void refusesWhatItDoesNotWhollyUnderstand(String json, String cause) {
    assertThatThrownBy(() -> ChecksLabel.read(json, "img"))
        .hasMessageContainingAll("label dev.ingot.checks of img", cause);
  }

  @Test
  void everyRowOfAMatrixReadsTheKernelLog() {
    Suite suite =
        Judge.label(
                """
      accelerator: {vendor: rocm}
      checks:
        log: {type: kernel-log}
        two: {type: migraphx, count: 2}
      """)
            .suite();

    assertThat(Matrix.rows("p", suite, false))
        .extracting(Matrix.Row::checks)
        .containsExactly(List.of("log"), List.of("two", "log"));
  }

  @Test
  void theImageStageIsAlwaysRequiredAndOnlyDefaultChecksThatCanFailProveIt() {
    Suite suite =
        Judge.label(
                """
                publish: {require: hardware}
                checks:
                  a: {type: command, run: x}
                  advice: {type: command, run: x, level: warn}
                  extra: {type: command, run: x, default: false}
                """)
            .suite();

    assertThat(suite.required()).containsExactly(Stage.IMAGE, Stage.HARDWARE);
    assertThat(suite.requiredChecks(Stage.IMAGE)).containsExactly("a");
    assertThat(suite.requiredChecks(Stage.HARDWARE)).isEmpty();
  }

  @Test
  void theMatrixSendsEachCheckToTheSmallestMachineThatFitsItAndItsNeeds() {
    Suite suite =
        Judge.label(
                """
                accelerator: {vendor: gaudi}
                checks:
                  git: {type: command, run: git}
                  two: {type: devices, vendor: gaudi, count: 2}
                  one: {type: devices, vendor: gaudi}
                  after-two: {type: command, stage: hardware, run: x, needs: two}
                  eight: {type: devices, vendor: gaudi, count: 8, default: false}
                """)
            .suite();

    assertThat(Matrix.rows("p", suite, false))
        .containsExactly(
            new Matrix.Row("p", List.of("one"), "gaudi", 1),
            new Matrix.Row("p", List.of("two", "after-two"), "gaudi", 2));
    assertThat(Matrix.rows("p", suite, true))
        .last()
        .isEqualTo(new Matrix.Row("p", List.of("eight"), "gaudi", 8));
    assertThat(Matrix.rows("p", Judge.label("checks: {m: {type: mount, path: /c}}").suite(), false))
        .containsExactly(new Matrix.Row("p", List.of("m"), null, 0));
  }
}
