package dev.ingot.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RedactorTest {
  @Test
  void redactsEachLineOfASecretButNotItsPunctuation() {
    Redactor redactor = new Redactor(List.of("abc", "{\r\n  abc-and-more\r\n}\r\n", ""));

    assertThat(redactor.redact("{abc-and-more} abc")).isEqualTo("{***} ***");
  }

  @Test
  void redactsASecretThatWasHighlightedOrPutOnOneLine() {
    Redactor redactor = new Redactor(List.of("hunter2", "open  \tsesame"));

    assertThat(redactor.redact("\u001b[31mhun\u001b[0mter2, open sesame")).isEqualTo("***, ***");
  }
}
