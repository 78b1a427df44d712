package dev.ingot.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferenceTest {
  private static final Digest DIGEST = Digest.of(new byte[0]);

  @ParameterizedTest
  @CsvSource({
    "debian, docker.io/library/debian, ''",
    "debian:12, docker.io/library/debian, 12",
    "index.docker.io/rocm/dev, docker.io/rocm/dev, ''",
    "localhost/ingot/a_b:V1.0, localhost/ingot/a_b, V1.0",
    "Reg.Example:5000/a/b, reg.example:5000/a/b, ''",
    "[::1]:5000/app:1, [::1]:5000/app, 1",
    "scratch, docker.io/library/scratch, ''",
    "Docker.IO/debian, docker.io/library/debian, ''",
    "oci:out, oci:out, ''",
    "oci:/tmp/my images:v1, oci:/tmp/my images, v1",
    "oci:job@2/10:30/out, oci:job@2/10:30/out, ''"
  })
  void aNameIsNormalisedAndMayCarryADigest(String text, String name, String tag) {
    Reference reference = Reference.parse(text + "@" + DIGEST);
    assertThat(reference.name()).isEqualTo(name);
    assertThat(reference.tag().orElse("")).isEqualTo(tag);
    assertThat(reference.digest()).contains(DIGEST);
    assertThat(reference.withTag("new")).hasToString(name + ":new");
    assertThat(reference.withDigest(DIGEST)).hasToString(name + "@" + DIGEST);
  }

  @ParameterizedTest
  @CsvSource({
    "'', 1 to 255",
    "Debian, lower-case",
    "Team/app, lower-case",
    "a_b.example/app, HOST:PORT",
    "https://reg.example/app, leave out the scheme",
    "./out, oci:DIR",
    "app:1.0+rocm, is not a tag",
    "app:, is not a tag",
    "app@sha256:abc, 64 lower-case hex digits",
    "reg.example:99999/app, HOST:PORT",
    "reg.example/a/../b, lower-case",
    "oci:, names no directory"
  })
  void aMistakeIsExplained(String text, String advice) {
    assertThatThrownBy(() -> Reference.parse(text))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(advice);
  }

  @Test
  void anyTextIsRefusedAsInputOrReadsBackTheSame() {
    List<String> pieces =
        List.of(
            "oci:",
            "a",
            "a",
            "B",
            "/",
            "/",
            ":",
            ".",
            "-",
            "_",
            "5000",
            "localhost",
            "@",
            "@" + DIGEST,
            " ",
            "é",
            "\n",
            "[::1]",
            "\0");
    Random random = new Random(1);
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(7), 0, pieces.size()).mapToObj(pieces::get).forEach(text::append);
      Reference reference;
      try {
        reference = Reference.parse(text.toString());
      } catch (Failure e) {
        assertThat(e.kind()).isEqualTo(FailureKind.INPUT);
        continue;
      }
      assertThat(Reference.parse(reference.toString())).as(text.toString()).isEqualTo(reference);
      accepted++;
    }
    assertThat(accepted).isGreaterThan(1000);
  }
}
