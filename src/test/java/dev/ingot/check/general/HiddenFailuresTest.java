package dev.ingot.check.general;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Blame;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Status;
import dev.ingot.rig.Shell;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real scripts in real shells. A ~ stands for a line feed. */
class HiddenFailuresTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '^',
      textBlock =
          """
          nosuchtool --version | head -1                      => FAIL => nosuchtool
          nosuchtool 2>/dev/null | sh                         => FAIL => nosuchtool
          nosuchtool 2>&1 |~  head -1 # why                   => FAIL => nosuchtool
          echo a | /no/such/tool | cat                        => FAIL => /no/such/tool
          nosuchtool && true~echo done                        => FAIL => nosuchtool
          for a in 1; do nosuchtool | cat; done               => FAIL => nosuchtool
          cat <<E~it's | x~E~nosuchtool | cat                 => FAIL => nosuchtool
          echo "version $(nosuchtool)"                        => FAIL => nosuchtool
          ! test -e /etc~echo done                            => WARN => ! test -e /etc
          test -e /none && test -e /etc; echo done            => WARN => test -e /none
          ls /none | head -1                                  => WARN => ls /none
          ! nosuchtool | grep -q bad                          => WARN => nosuchtool
          true && false~echo done                             => FAIL => exit status 1
          if nosuchtool | grep -q bad; then exit 1; fi        => WARN => nosuchtool
          nosuchtool || true; if othertool; then exit 1; fi   => WARN => othertool
          nosuchtool || echo fallback                         => PASS => fallback
          yes | head -1                                       => PASS => y
          command -v nosuchtool || echo fallback              => PASS => fallback
          nosuchtool 2>/dev/null || echo fallback             => PASS => fallback
          command -v nosuchtool && nosuchtool~echo done       => PASS => done
          [ -e /none ] && rm /none~echo done                  => PASS => done
          grep -q none /dev/null && exit 1~echo done          => PASS => done
          ! test -e /none~echo done                           => PASS => done
          ! true~echo status $?                               => PASS => status 1
          ls /none 2>&1 | grep -c none                        => PASS => 1
          grep none /dev/null | wc -l                         => PASS => 0
          nosuchtool 2>&1 | grep -c 'not found'               => PASS => 1
          if false | cat; false && true; then :; fi; echo ok  => PASS => ok
          if true; then false && true; fi || echo no          => PASS => no
          echo 'a | b' "c && $(echo "d|e" | cat)" f\\|g | cat  => PASS => a | b c && d|e f|g
          case b in a | b) echo yes | cat ;; esac             => PASS => yes
          f() { false | cat; }; f | cat; echo ok              => PASS => ok
          cat <<-'E' | cat~a | b~E                            => PASS => a | b
          { echo a; echo b; } | tail -1                       => PASS => b
          for a in 1 2; do echo $a; done | tail -1            => PASS => 2
          echo a \\~  b | cat                                  => PASS => a b
          echo ${x:-a|b} $((1|2)) `echo c | cat` | cat        => PASS => a|b 3 c
          set +e; false | cat; false && true; echo ok         => PASS => ok
          echo 'tool: x: not found' >&2; echo ok              => PASS => ok
          """)
  void aFailureThatTheShellIgnoresIsNeverAPlainPass(String script, Status status, String summary) {
    CommandCheck check = new CommandCheck(script.replace('~', '\n'), Optional.empty(), 0);
    String probe = check.probe().fragments().get(Probe.Scope.IMAGE);

    for (List<String> shell : List.of(List.of("sh"), List.of("bash", "--posix"))) {
      Processes.Result ran = Shell.run(Command.of("env").with(shell).with("-c", probe));
      Output output = new Output(ran.exitCode(), ran.stdout(), ran.stderr());
      Finding finding = check.judge(new Evidence(Map.of(Probe.Scope.IMAGE, output), Blame.HOST));

      assertThat(finding.status()).as("%s: %s", shell, finding).isEqualTo(status);
      assertThat(finding.summary()).contains(summary);
    }
  }

  /** The additions may only report: what a script prints and its exit status stay the same. */
  @Test
  void aScriptWithNoMissingProgramBehavesAsWritten() {
    Random random = new Random(1);
    int rewritten = 0;
    for (int i = 0; i < 150; i++) {
      String script = randomScript(random, 2);
      String exposed = HiddenFailures.expose(script, false);
      rewritten += exposed.equals(script) ? 0 : 1;
      for (String shell : List.of("sh", "bash")) {
        Processes.Result expected = Shell.run(Command.of(shell, "-ec", script));
        Processes.Result actual = Shell.run(Command.of(shell, "-ec", exposed));

        assertThat(actual.stdout()).as("%s: %s", shell, script).isEqualTo(expected.stdout());
        assertThat(actual.exitCode()).as("%s: %s", shell, script).isEqualTo(expected.exitCode());
      }
    }
    assertThat(rewritten).isGreaterThan(50);
  }

  @Test
  void malformedScriptsAreKeptAndNeverCrashTheParser() {
    Random random = new Random(2);
    for (int i = 0; i < 5000; i++) {
      StringBuilder script = new StringBuilder(randomScript(random, 2));
      script.deleteCharAt(random.nextInt(script.length()));
      script.setLength(1 + random.nextInt(script.length()));

      assertThat(HiddenFailures.expose(script.toString(), false))
          .containsSubsequence(script.toString().split(""));
    }
  }

  private static String randomScript(Random random, int depth) {
    List<String> simple =
        List.of(
            "true",
            "false",
            "echo 'a | b && c'",
            "echo \"$x ; )\" \\| done",
            "x=$(echo d | tr d e)",
            "[ -n \"$x\" ]",
            "! true",
            "! false",
            "echo $?",
            "echo f | cat",
            "false | cat",
            "echo g 2>&1 | grep h",
            "{ echo i; false; echo j; } | sort");
    List<String> compound =
        List.of(
            "@\n@",
            "@; @ # it's | a comment\n@",
            "@ && @\n@",
            "@ || @; @",
            "if @; then @; else @; fi",
            "for x in k done; do @; done",
            "( @ ) | cat",
            "f() { @; }; f",
            "case a in a | b) @ ;; esac",
            "cat <<END | cat\nit's | text && $x\nEND\n@");
    List<String> forms = depth == 0 ? simple : compound;
    return Pattern.compile("@")
        .matcher(forms.get(random.nextInt(forms.size())))
        .replaceAll(at -> Matcher.quoteReplacement(randomScript(random, random.nextInt(depth))));
  }
}
