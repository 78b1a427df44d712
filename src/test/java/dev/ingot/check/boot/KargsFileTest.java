package dev.ingot.check.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KargsFileTest {
  private static final String PATH = KargsFile.DIRECTORY + "/10-a.toml";

  @Test
  void whatIsWrittenIsReadBack() {
    Random random = new Random(5);
    for (int i = 0; i < 300; i++) {
      List<String> arguments =
          Stream.generate(() -> printable(random)).limit(random.nextInt(4)).toList();

      KargsFile file = read(KargsFile.write(arguments));

      assertThat(file.fault()).isEmpty();
      assertThat(file.argumentsOn("x86_64")).isEqualTo(arguments);
    }
  }

  @Test
  void anyTextIsReadOrRefused() {
    Random random = new Random(5);
    String valid = "# note\nkargs = [\"a=1\", 'b',\n]\nmatch-architectures = [\"x86_64\"]\n";
    for (int i = 0; i < 2000; i++) {
      byte[] content = valid.getBytes(UTF_8);
      content[random.nextInt(content.length)] = (byte) random.nextInt();

      KargsFile file = KargsFile.read(PATH, content);

      assertThat(file.fault().isPresent() || !file.arguments().isEmpty()).isTrue();
    }
  }

  @Test
  void argumentsApplyOnlyToTheArchitecturesThatAreNamed() {
    KargsFile file = read("\uFEFFkargs = ['a']\r\nmatch-architectures = ['aarch64']\r\n");

    assertThat(file.argumentsOn("aarch64")).containsExactly("a");
    assertThat(file.argumentsOn("x86_64")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          kargs = [quiet] => is not valid TOML
          kargs = "quiet" => must give kargs as a list of strings
          args = ["quiet"] => has the key "args"
          match-architectures = ["x86_64"] => lacks the key "kargs"
          """)
  void namesWhatBootcWouldRefuse(String text, String fault) {
    assertThat(read(text).fault().orElseThrow()).startsWith(PATH + " " + fault);
  }

  private static KargsFile read(String text) {
    return KargsFile.read(PATH, text.getBytes(UTF_8));
  }

  private static String printable(Random random) {
    return random
        .ints(1 + random.nextInt(12), ' ', '~' + 1)
        .mapToObj(Character::toString)
        .collect(joining());
  }
}
