package dev.ingot.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Blame;
import dev.ingot.check.Status;
import dev.ingot.report.CheckResult;
import dev.ingot.rig.BareRun;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys that every check takes, and checks that misbehave, on a real shell. */
class VerificationTest {
  private static final String COMMAND = "type: command, stage: hardware";

  @TempDir Path directory;

  /** Without a session of its own, a check that kills its group would take this JVM along. */
  @BeforeAll
  static void requireSetsid() {
    Tools.require("setsid");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          run: sleep 600, timeout: 1 => ERROR => did not finish within 1 s
          run: 'trap "" TERM; while :; do sleep 1; done', timeout: 1 => ERROR => did not finish
          run: 'yes' => ERROR => more than the limit of 4 MB
          run: 'yes >&2' => ERROR => more than the limit of 4 MB
          run: 'head -c 5000000 /dev/zero; true' => ERROR => more than the limit
          run: 'cat; read -r line || echo no input' => PASS => no input
          run: 'sleep 600 & echo left' => PASS => left
          run: 'kill -9 $$' => ERROR => killed
          run: 'kill -9 0' => ERROR => killed
          run: 'kill -9 $PPID; sleep 1' => ERROR => killed
          run: 'cd /; PATH=; exec >&-' => PASS => exit status 0
          run: 'if then' => FAIL => exit status 2
          run: 'printf "\\nx end 0\\n\\377"; exit 1' => FAIL => exit status 1
          """)
  void aCheckThatMisbehavesDoesNotAffectTheOthers(String keys, Status status, String summary) {
    Map<String, CheckResult> results =
        run("before: {@, run: echo 1}\nbad: {@, %s}\nafter: {@, run: ls -d /}".formatted(keys));

    assertThat(results.get("bad").summary()).contains(summary);
    assertThat(results.values())
        .extracting(CheckResult::status)
        .containsExactly(Status.PASS, status, Status.PASS);
  }

  @Test
  void aCheckThatKillsTheProbeItselfIsAnErrorAndTheRestGetANewShell() {
    Tools.require("ps");
    String killProbe =
        "p=$$; while [ $(ps -o sid= -p $p) = $$ ] || [ $(ps -o sid= -p $p) != $p ]; do p=$(ps -o ppid= -p $p); done; kill -9 $p";

    assertThat(
            run("bad: {@, run: '%s', timeout: 5}\nafter: {@, run: 'true'}".formatted(killProbe))
                .values())
        .extracting(CheckResult::status)
        .containsExactly(Status.ERROR, Status.PASS);
  }

  @Test
  void aCheckRunsOnlyIfItsNeedsPassAndAFailedAdvisoryCheckMeetsNoNeed() {
    Map<String, CheckResult> results =
        run(
            """
            last: {@, run: test -e %1$s/made, needs: [first]}
            first: {@, run: touch %1$s/made}
            advice: {@, run: 'false', level: warn}
            advised: {@, run: touch %1$s/never, needs: advice}
            further: {@, run: 'true', needs: [first, advised]}
            """
                .formatted(directory));

    assertThat(results.values())
        .extracting(CheckResult::status)
        .containsExactly(Status.PASS, Status.PASS, Status.WARN, Status.SKIP, Status.SKIP);
    assertThat(results.get("further").summary()).isEqualTo("needs advised");
    assertThat(directory.resolve("never")).doesNotExist();
  }

  @Test
  void waitRetriesUntilTheCheckPassesOrTheTimeIsUp() {
    Map<String, CheckResult> results =
        run(
            """
            slow: {@, run: 'echo >>%s/tries; wc -l <%<s/tries', stdout: '3', wait: 5m}
            never: {@, run: 'false', wait: 1}
            """
                .formatted(directory));

    assertThat(results.get("slow").summary()).isEqualTo("3");
    assertThat(results.get("never").status()).isEqualTo(Status.FAIL);
    assertThat(results.get("never").blame()).as("with no image").isEqualTo(Blame.HOST);
  }

  @Test
  void aCheckThatWaitsSaysSoOnce() {
    BareRun run = new BareRun(directory);
    run.check(
        "{type: command, stage: hardware, run: 'echo >>%s/tries; wc -l <%<s/tries', stdout: '3', wait: 5m}"
            .formatted(directory));

    assertThat(run.notes()).singleElement().asString().endsWith(": waiting up to 300 s for it");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        " | false | a c,d",
        " | true | a b c,d",
        "b | false | a b",
        "a,b | false | a b",
        "c,d | false | c,d"
      })
  void onlyBringsNeedsAlongAndAllAddsTheRest(String only, boolean all, String expected) {
    String checks =
        "a: {@, run: 'true'}\nb: {@, run: 'true', needs: a, default: false}\n'c,d': {@, run: 'true'}";
    Selection selection = new Selection(Stream.ofNullable(only).toList(), all);

    assertThat(
            new BareRun(directory)
                .checks(checks.replace("@", COMMAND), selection, HardwareInputs.NONE)
                .values())
        .filteredOn(result -> result.status() == Status.PASS)
        .extracting(CheckResult::id)
        .containsExactly(expected.split(" "));
  }

  @Test
  void aPassedVariableArrivesIntactAndIsRedactedInTheResult() {
    String token = "it's \"$ecret\"\nsecond line";
    String check =
        "it: {%s, run: 'printf %%s \"$TOKEN\" | tee %s/seen; exit 1'}"
            .formatted(COMMAND, directory);

    CheckResult result =
        new BareRun(directory)
            .checks(
                check,
                new Selection(List.of(), false),
                new HardwareInputs(Map.of("TOKEN", token), List.of()))
            .get("it");

    assertThat(directory.resolve("seen")).hasContent(token);
    assertThat(result.toString()).contains("***").doesNotContain("ecret", "second line");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{type: command, stage: hardware, run: 'yes $TOKEN'}",
        "{type: service, run: 'yes $TOKEN | head -n 20', requests: {a: {path: /}}}"
      })
  void noPartOfAPassedVariableShowsWhereOutputIsCut(String check) {
    HardwareInputs inputs =
        new HardwareInputs(Map.of("TOKEN", "hunter-" + "2".repeat(300)), List.of());

    assertThat(
            new BareRun(directory)
                .checks("it: " + check, new Selection(List.of(), false), inputs)
                .get("it")
                .evidence())
        .contains("***")
        .doesNotContain("hunter", "222");
  }

  @Test
  void aFileThatIsTooLongToReadStaysOutOfTheResult() {
    Path file = Fixtures.write(directory.resolve("long"), "private\n".repeat(600_000));

    CheckResult result =
        run("it: {type: file, stage: hardware, path: %s, contains: x}".formatted(file)).get("it");

    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.evidence()).isNull();
  }

  private Map<String, CheckResult> run(String checks) {
    return new BareRun(directory).checks(checks.replace("@", COMMAND));
  }
}
