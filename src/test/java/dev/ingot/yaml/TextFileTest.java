package dev.ingot.yaml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
  /** Statistical charset detectors misread several of these. */
  private static final List<String> WORDS =
      List.of(
          "François",
          "Málaga",
          "nº 1",
          "há",
          "Größe",
          "Grüße",
          "Straße",
          "ação",
          "§ 5",
          "x\u00a0y",
          "it’s",
          "“a” – b",
          "€5");

  /** An English profile, a host list and a report, each with one word to fill in. */
  private static final List<String> FILES =
      List.of(
          "# This is the image that the team uses for the training of the models\nname: %s\n",
          "n1 # %s", "{\"summary\": \"%s\"}");

  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsUnicodeWithAndWithoutAByteOrderMark(String encoding) {
    Charset charset = Charset.forName(encoding);
    for (String text : samples()) {
      assertThat(decode(text.getBytes(charset))).isEqualTo(text);
      assertThat(decode(("\uFEFF" + text).getBytes(charset))).isEqualTo(text);
    }
    assertThat(warnings).isEmpty();
  }

  @Test
  void readsWindows1252WithAWarning() {
    for (String text : samples()) {
      assertThat(decode(text.getBytes(Charset.forName("windows-1252")))).isEqualTo(text);
    }
    assertThat(warnings).hasSameSizeAs(samples()).allMatch(it -> it.contains("Save it as UTF-8"));
  }

  @Test
  void anEmptyFileIsEmptyText() {
    assertThat(decode(new byte[0])).isEmpty();
    assertThat(decode("\uFEFF".getBytes(UTF_8))).isEmpty();
    assertThat(decode(new byte[] {(byte) 0xFF, (byte) 0xFE})).isEmpty();
    assertThat(warnings).isEmpty();
  }

  @Test
  void rejectsTextThatIsNotInTheEncodingOfItsByteOrderMark() {
    for (byte[] whole : List.of("\uFEFFname: é".getBytes(UTF_8), "name: é".getBytes(UTF_16))) {
      assertThatThrownBy(() -> decode(Arrays.copyOf(whole, whole.length - 1)))
          .hasMessageStartingWith("file: is not valid UTF-");
    }
  }

  private static List<String> samples() {
    return FILES.stream().flatMap(file -> WORDS.stream().map(file::formatted)).toList();
  }

  private String decode(byte[] bytes) {
    return TextFile.decode(bytes, "file", warnings::add);
  }
}
