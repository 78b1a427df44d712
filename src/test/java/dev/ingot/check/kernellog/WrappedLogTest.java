package dev.ingot.check.kernellog;

import dev.ingot.check.Blame;
import dev.ingot.check.Check;
import dev.ingot.check.CheckContext;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Kind;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.rig.Judge;
import dev.ingot.rig.Table;
import dev.ingot.rig.Table.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Which lines count when the ring buffer has lost some. A log is written as words, one for each
 * line, and "-" is a log that cannot be read.
 */
class WrappedLogTest {
  private static final Map<String, String> MESSAGES =
      Map.of(
          "fault", "NVRM: Xid (PCI:0000:01:00): 48, An uncorrectable double bit error",
          "doubt", "NVRM: Xid (PCI:0000:01:00): 13, Graphics Exception");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          an earlier fault does not count    | fault a | -   | fault a b c | -           | PASS  | no fault in 2 new lines of dmesg
          a new one does                     | a b     | -   | a b fault   | -           | HOST  | Xid 48
          part of the old end is enough      | a b     | -   | b c         | -           | PASS  | 1 new line of dmesg
          a whole buffer needs no journal    | a b     | a b | a b c       | a b fault   | PASS  | dmesg
          a wrap is never a plain pass       | a b     | -   | d e         | -           | WARN  | lines were lost
          nor does it hide what is left      | a b     | -   | d fault     | -           | HOST  | Xid 48
          the journal fills the gap          | a b     | a b | d e         | a b c d e   | PASS  | 3 new lines of the journal
          and shows a fault that was lost    | a b     | a b | d doubt     | a b fault d | HOST  | Xid 48
          a journal that lags hides nothing  | a b     | a b | d fault     | a b doubt   | HOST  | Xid 48
          a journal with a gap fills none    | a b     | a b | d e         | c d e       | WARN  | lines were lost
          nor one that was not read before   | a b     | -   | d e         | a b c d e   | WARN  | lines were lost
          the journal alone will do          | -       | a b | -           | a b fault   | HOST  | Xid 48
          no log at the start is an error    | -       | -   | a b         | a b         | ERROR | cannot be read
          and so is none at the end          | a b     | a b | -           | -           | ERROR | cannot be read
          """)
  void sinceTheRunBegan(
      String rule,
      String ringBefore,
      String journalBefore,
      String ring,
      String journal,
      Verdict verdict,
      String summary) {
    Check check = check(Kind.CONTAINER).withBaseline(logs(ringBefore, journalBefore));

    Table.expect(judge(check, logs(ring, journal)), verdict, summary);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          c d     | a b c d     | PASS | no fault in 4 lines of the journal
          c d     | a fault c d | HOST | Xid 48
          d fault | a doubt c d | HOST | Xid 48
          """)
  void sinceTheBootTheWorseOfBothLogsCounts(
      String ring, String journal, Verdict verdict, String summary) {
    Table.expect(judge(check(Kind.BOOTC), logs(ring, journal)), verdict, summary);
  }

  @Test
  void aProbeThatFailedIsAnErrorWhateverItPrinted() {
    Output cut = new Output(1, logs("a b", "-").stdout(), "No space left on device");

    Table.expect(judge(check(Kind.BOOTC), cut), Verdict.ERROR, "No space left on device");
  }

  private static Check check(Kind kind) {
    return Judge.check("{type: kernel-log}")
        .withContext(new CheckContext(Optional.of(kind), List.of(), List.of(), Map.of()));
  }

  private static Finding judge(Check check, Output logs) {
    return check.judge(new Evidence(Map.of(Probe.Scope.MACHINE, logs), Blame.HOST));
  }

  private static Output logs(String ring, String journal) {
    return new Output(0, log("dmesg", ring) + log("journal", journal), "");
  }

  private static String log(String name, String words) {
    return words.equals("-")
        ? ""
        : Stream.of(words.split(" "))
            .map(word -> MESSAGES.getOrDefault(word, word))
            .collect(Collectors.joining("\n", "ingot-log " + name + "\n", "\n"));
  }
}
