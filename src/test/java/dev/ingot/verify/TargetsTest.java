package dev.ingot.verify;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetsTest {
  @ParameterizedTest
  @CsvSource({
    "ssh://gpu02, true",
    "slurm://, true",
    "k8s://ingot, true",
    "host, false",
    "ssh:9, false",
    "https://reg.example.com/a, false"
  })
  void aFleetIsDistinguishedFromAnImageByItsScheme(String text, boolean fleet) {
    assertThat(Targets.isFleet(text)).isEqualTo(fleet);
  }
}
