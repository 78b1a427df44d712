package dev.ingot.check.general;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.check.Finding;
import dev.ingot.rig.Judge;
import dev.ingot.rig.Table;
import dev.ingot.rig.Table.Verdict;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceCheckTest {
  private static final String ON_TWO_CARDS =
      "{type: service, vendor: gaudi, count: 2, requests: {ask: {path: /}}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          status: 404          | 404  | gone                | PASS  | 1 right answer
          status: 404          | 200  | here                | IMAGE | ask: status 200, not 404
          text: Paris          | 200  | in Paris            | PASS  | 1 right answer
          text: Paris          | 500  | in Paris            | IMAGE | status 500, not 200
          text: Paris          | none | in Paris            | IMAGE | no complete answer
          text: Paris          | 200  | in Rome             | IMAGE | does not match
          json: {a.0.b: x}     | 200  | {"a": [{"b": "x"}]} | PASS  | 1 right answer
          json: {a/b~: x}      | 200  | {"a/b~": "x"}       | PASS  | 1 right answer
          json: {a: '[1]'}     | 200  | {"a": [1]}          | PASS  | 1 right answer
          json: {a: x, b: z}   | 200  | {"a":"x", "b":"zz"} | IMAGE | b is "zz", not "z"
          json: {a: ""}        | 200  | {"b": "x"}          | IMAGE | the answer has no a
          json: {a: ""}        | 200  | {"a": {"b": "x"}}   | IMAGE | a is "{
          json: {a: x}         | 200  | <html>              | IMAGE | the answer is not JSON
          text: x, json: {a: z}| 200  | {"a": "x"}          | IMAGE | a is "x", not "z"
          """)
  void anAnswerMustBeAllThatIsExpected(
      String keys, String status, String answer, Verdict verdict, String summary) {
    String body = Base64.getEncoder().encodeToString(answer.getBytes(StandardCharsets.UTF_8));
    Finding finding =
        Judge.of("{type: service, requests: {ask: {path: /, " + keys + "}}}")
            .image(0, Table.rows("reply→0→alone→%s→%s↵end→answered→".formatted(status, body)));

    Table.expect(finding, verdict, summary);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0→alone→200 1→alone→200 1→1→200 1→2→200 | answered→   | PASS  | 4 right answers
          0→alone→200 1→alone→200 1→1→200 1→2→503 | answered→   | IMAGE | many, with 2 at once: status 503
          0→alone→200 1→alone→200 1→1→200         | answered→   | ERROR | the answers to many did not all arrive
          1→alone→200 1→1→200 1→2→200             | answered→   | ERROR | the answers to one did not all arrive
          0→alone→200 1→alone→200 1→1→200 1→2→200 | died→139    | IMAGE | the server ended with status 139
          0→alone→200 1→alone→200 1→1→200 1→2→200 | ''          | ERROR | cannot run the server
          ''                                      | unready→503 | IMAGE | (last status: 503)
          """)
  void everyRequestMustBeAnsweredByAServerThatLives(
      String replies, String ending, Verdict verdict, String summary) {
    Finding finding =
        Judge.of("{type: service, requests: {one: {path: /}, many: {path: /, concurrency: 2}}}")
            .image(0, Table.rows(replies.replaceAll("(\\S+) ?", "reply→$1→↵") + "end→" + ending));

    Table.expect(finding, verdict, summary);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          requests: {}                              | at least one request
          requests: {a: {path: /}}, run: a, args: b | not both
          requests: {a: {path: /}}, count: 2        | needs a "vendor"
          """)
  void aServiceThatWouldNotProveWhatItSaysIsRefused(String keys, String complaint) {
    assertThatThrownBy(() -> Judge.check("{type: service, " + keys + "}"))
        .hasMessageContaining(complaint);
  }

  @ParameterizedTest
  @CsvSource({
    "2, answered, PASS, on 2 Gaudi cards",
    "2, died, IMAGE, the server ended",
    "2, cards, HOST, cannot allocate 2 Gaudi cards",
    "1, answered, HOST, cannot allocate 2 Gaudi cards"
  })
  void tooFewCardsAreTheHostsFault(int cards, String ending, Verdict verdict, String summary) {
    Finding finding =
        Judge.of(ON_TWO_CARDS)
            .withCards(cards)
            .image(0, Table.rows("reply→0→alone→200→↵end→" + ending + "→"));

    Table.expect(finding, verdict, summary);
  }
}
