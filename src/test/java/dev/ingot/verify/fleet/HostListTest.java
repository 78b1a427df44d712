package dev.ingot.verify.fleet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.report.format.HostRanges;
import dev.ingot.rig.Fixtures;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostListTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      node[01-03,12]      | node01 node02 node03 node12
      n[8-11]             | n8 n9 n10 n11
      r[1-2]n[1-2]-ib     | r1n1-ib r1n2-ib r2n1-ib r2n2-ib
      b,a,b,10.0.0.[1-2]  | b a 10.0.0.1 10.0.0.2
      [fe80::1],::1       | fe80::1 ::1
      """)
  void readsNamesAsSlurmWritesThem(String text, String names) {
    assertThat(read(text)).containsExactly(names.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -V                     | is not a host name
      a,-F                   | is not a host name
      a;b                    | is not a host name
      a$(b)                  | is not a host name
      n[1-3                  | is not a host name
      n[[1]]                 | is not a host name
      n[]                    | a number or a range
      n[3-1]                 | runs backwards
      n[0-10000]             | 10,000 hosts
      n[1-99999999999999999] | 10,000 hosts
      a[1-200]b[1-200]       | 10,000 hosts
      a[1-6000],b[1-6000]    | 10,000 hosts
      ','                    | names no host
      ^absent                | absent
      """)
  void refuses(String text, String reason) {
    assertThatThrownBy(() -> read(text)).isInstanceOf(Failure.class).hasMessageContaining(reason);
  }

  @Test
  void takesTenThousand() {
    assertThat(read("n[1-10000]")).hasSize(10_000);
  }

  @Test
  void aFileMayHaveCommentsAndSlotsAndItsErrorsHaveALine() {
    Path file =
        Fixtures.write(
            directory.resolve("hosts"),
            "\uFEFF# rack 1\r\nn[1-2] slots=8\r\n\r\n login # spare\r\n");
    assertThat(read("^" + file)).containsExactly("n1", "n2", "login");
    Fixtures.write(file, "n1\n-V\n");
    assertThatThrownBy(() -> read("^" + file)).hasMessageStartingWith(file + ":2: ");
  }

  @Test
  void anyTextGivesPlainNamesOrAFailure() {
    Random random = new Random(8);
    for (int i = 0; i < 5000; i++) {
      String text =
          random
              .ints(random.nextInt(12), 0, 14)
              .mapToObj(at -> "an01-[[]],: $.".substring(at, at + 1))
              .collect(joining());
      try {
        assertThat(read(text))
            .as(text)
            .isNotEmpty()
            .allMatch(name -> name.matches("[an01:][an01:.-]*"));
      } catch (Failure refusal) {
        assertThat(refusal.kind()).isEqualTo(FailureKind.INPUT);
      }
    }
  }

  @Test
  void whatAReportFoldsReadsBackAsTheSameNames() {
    assertThat(HostRanges.fold(read("n[10,9,8]-ib0,login"))).isEqualTo("login,n[8-10]-ib0");
    Random random = new Random(8);
    List<String> forms =
        List.of("n%d", "n%02d", "n%03d", "r1n%d-ib0", "10.0.%d.1", "%d", "login", "fe80::%d");
    for (int i = 0; i < 200; i++) {
      Set<String> names =
          random
              .ints(1 + random.nextInt(200), 0, 120)
              .mapToObj(n -> forms.get(random.nextInt(forms.size())).formatted(n))
              .collect(Collectors.toSet());
      assertThat(read(HostRanges.fold(names))).hasSameElementsAs(names);
    }
  }

  private static List<String> read(String text) {
    return HostList.read(text, warning -> {});
  }
}
