package dev.ingot.verify.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ingot.check.Output;
import dev.ingot.rig.Shell;
import dev.ingot.system.Invocation;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever reaches Ingot of a probe's output, only complete evidence is judged. */
class TranscriptTest {
  private static final String ONE = "\nM begin\n\nM stdout\nout\n\nM stderr\nerr\nM end 7\n";

  @Test
  void aBannerIsIgnoredAndEachStreamArrivesExactly() {
    assertThat(read("Welcome!\nM end 0\n" + ONE + ONE))
        .extracting(Fragment.Outcome::output, Fragment.Outcome::error)
        .containsExactly(
            tuple(new Output(7, "out\n", "err"), Optional.empty()),
            tuple(new Output(7, "out\n", "err"), Optional.empty()));
  }

  @Test
  void outputThatIsCutAnywhereIsNeverTakenAsComplete() {
    for (int length = 0; length < ONE.length() - 1; length++) {
      assertThat(read(ONE.substring(0, length)))
          .as("cut after %d", length)
          .isNotEmpty()
          .allMatch(outcome -> outcome.error().isPresent());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "timeout, did not finish within 1 s",
    "137, its shell was killed",
    "143, its shell was killed",
    "'', its shell was killed",
    "0x, its shell was killed"
  })
  void aFragmentThatDidNotExitByItselfIsAnErrorAndTheNextIsNot(String ending, String error) {
    assertThat(read(ONE.replace("end 7", "end " + ending) + ONE))
        .extracting(outcome -> outcome.output().exitCode(), Fragment.Outcome::error)
        .containsExactly(tuple(-1, Optional.of(error)), tuple(7, Optional.empty()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\nout\n", "\nerr\n"})
  void tooMuchOutputOnEitherStreamIsAnErrorForThatFragmentAlone(String line) {
    assertThat(read(ONE.replace(line, line + "x ".repeat(2 << 20) + "\n") + ONE))
        .extracting(Fragment.Outcome::error)
        .containsExactly(Optional.of("printed more than the limit of 4 MB"), Optional.empty());
  }

  @Test
  void aLineThatOnlyLooksLikeAMarkerIsOutput() {
    String printed = "N stderr\nM end 0\n";

    assertThat(read(ONE.replace("\nout\n", "\n" + printed)))
        .extracting(Fragment.Outcome::output)
        .containsExactly(new Output(7, printed, "err"));
  }

  @Test
  void aFragmentGetsItsOwnTimeToRunAndAFixedTimeToBeSent() {
    Fragment slow = new Fragment("", Duration.ofHours(1), false);
    try (Invocation invocation = Shell.invocation(Map.of())) {
      Transcript transcript =
          new Transcript("M", List.of(slow), () -> new Capture(invocation), outcome -> {});

      assertThat(transcript.accept("M begin")).contains(slow.timeout().plusSeconds(15));
      assertThat(transcript.accept("no marker")).isEmpty();
      assertThat(transcript.accept("M stdout")).contains(Duration.ofMinutes(2));
    }
  }

  @ParameterizedTest
  @CsvSource({"S exit 0, exit status 0", "S exit sh: not found 127, sh: not found"})
  void aConnectionIsReadUpToItsOwnExitMarker(String marker, String reason) {
    List<String> lines = new ArrayList<>();
    byte[] printed = ("M exit 0\n" + marker + "\nlater\n").getBytes(UTF_8);
    assertThat(Transcript.readUntilExit(new ByteArrayInputStream(printed), "S", lines::add))
        .contains(reason);
    assertThat(lines).containsExactly("M exit 0");
    assertThat(Transcript.readUntilExit(new ByteArrayInputStream(printed), "T", line -> {}))
        .isEmpty();
  }

  private static List<Fragment.Outcome> read(String printed) {
    List<Fragment.Outcome> outcomes = new ArrayList<>();
    Fragment fragment = new Fragment("", Duration.ofSeconds(1), false);
    try (Invocation invocation = Shell.invocation(Map.of())) {
      Transcript transcript =
          new Transcript(
              "M", List.of(fragment, fragment), () -> new Capture(invocation), outcomes::add);
      printed.lines().forEach(transcript::accept);
      transcript.finish("cut");
    }
    return outcomes;
  }
}
