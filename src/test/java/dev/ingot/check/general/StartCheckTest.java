package dev.ingot.check.general;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Blame;
import dev.ingot.check.CheckContext;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Kind;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Status;
import dev.ingot.rig.Judge;
import dev.ingot.rig.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The branches that {@link StartIT} does not reach with real files. */
class StartCheckTest {
  private static final String SOUND = "user\t0:0\ndirectory\topen\t/\nprogram\t/a\nend\twhole\n";

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          /a,b.sh => EXEC /a; WRAPPED b.sh
          /a,--port => EXEC /a
          /usr/bin/tini,-g,--,env,A=1,serve,x => EXEC /usr/bin/tini; SHELL env; SHELL serve; WRAPPED x
          env,-u,A,serve => EXEC env
          env,PATH=/x,serve => EXEC env
          tini,-- => EXEC tini
          sh,-c,/app/run --port $PORT => EXEC sh; SHELL /app/run
          bash,-ec,exec serve now => EXEC bash; SHELL serve; WRAPPED now
          sh,-c,cd /app => EXEC sh
          sh,-c,server --port 80 => EXEC sh; SHELL server
          sh,-c,python3 -u /app/main.py --port=$PORT => EXEC sh; SHELL python3; SCRIPT /app/main.py
          sh,-c,python3 /app/main.$KIND => EXEC sh; SHELL python3
          sh,-c,env A=1 serve => EXEC sh; SHELL env
          sh,-c,/a || /b => EXEC sh
          sh,-c,A=/x serve => EXEC sh
          sh,-c => EXEC sh
          bash,run.sh,x.sh => EXEC bash; SCRIPT run.sh
          python3.12,-u,/app/main.py => EXEC python3.12; SCRIPT /app/main.py
          python3,-m,a.b => EXEC python3
          """)
  void findsWhatACommandLineNeeds(String words, String files) {
    assertThat(
            StartCommand.filesOf(List.of(words.split(",", -1))).stream()
                .map(file -> file.use() + " " + file.name())
                .collect(joining("; ")))
        .isEqualTo(files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          program→/a => PASS => /a can start as user 0:0 in /
          fault→architecture→/a→→258 => FAIL => (ELF machine 258)
          fault→not-loadable→/a→→/a: error while loading shared libraries: libcuda.so.1: cannot open => PASS => host's NVIDIA driver
          fault→not-loadable→/a→→/a: error while loading shared libraries: libcudart.so.12: cannot open => FAIL => libcudart.so.12
          program→/a↵closed→/root/bin→/root => WARN => /root/bin is on a search path, but the image's user cannot enter /root
          fault→maybe-on-path→a→→/etc/env => WARN => unless /etc/env puts it there
          fault→novel→/a→→ => ERROR => unknown fault
          """)
  void judges(String rows, Status status, String summary) {
    Finding finding = judge(List.of("/a"), SOUND.replace("program\t/a", Table.rows(rows)));

    assertThat(finding.status()).isEqualTo(status);
    assertThat(finding.summary()).contains(summary);
  }

  @ParameterizedTest
  @ValueSource(strings = {"user", "directory", "program", "end"})
  void anAnswerThatLacksARowIsAnError(String tag) {
    Table.expect(
        judge(List.of("/a"), SOUND.replace(tag, "x")), Table.Verdict.ERROR, "cannot inspect");
  }

  @Test
  void anImageNeedsNoCommand() {
    Table.expect(
        judge(List.of(""), SOUND.replace("program", "x")), Table.Verdict.PASS, "no command");
  }

  @Test
  void aWorkingDirectoryThatTheUserCannotEnterWarns() {
    assertThat(judge(List.of("/a"), SOUND.replace("open", "closed")).status())
        .isEqualTo(Status.WARN);
  }

  private static Finding judge(List<String> entrypoint, String output) {
    return Judge.check("{type: start}")
        .withContext(new CheckContext(Optional.of(Kind.CONTAINER), entrypoint, List.of(), Map.of()))
        .judge(new Evidence(Map.of(Probe.Scope.IMAGE, new Output(0, output, "")), Blame.HOST));
  }
}
