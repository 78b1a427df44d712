package dev.ingot.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.rig.Await;
import dev.ingot.rig.Shell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessesTest {
  @AutoClose private final Invocation invocation = Shell.invocation(Map.of("OUTER", "o"));
  private final Processes processes = invocation.processes();

  private static Command sh(String script) {
    return Command.of("sh", "-c", script);
  }

  @Test
  void keepsTheStreamsSeparateAndPassesVariables() {
    Command command = sh("echo $OUTER$INNER; echo no >&2; exit 4");

    Processes.Result result = processes.run(command.withVariables(Map.of("INNER", "i")));

    assertThat(result).isEqualTo(new Processes.Result(4, "oi\n", "no\n"));
    assertThatThrownBy(() -> result.orFail("try")).hasMessage("cannot try: no");
  }

  @Test
  void writesMoreInputThanFitsInAPipeWhileItReads() {
    Command cat = Command.of("cat").withInput(() -> new ByteArrayInputStream(new byte[4 << 20]));

    assertThat(processes.run(cat).stdout().length()).isEqualTo(4 << 20);
    assertThat(processes.run(Command.of("cat")).stdout()).isEmpty();
  }

  @Test
  void stopsAProgramAtItsTimeLimit() {
    assertThatThrownBy(() -> processes.run(sh("sleep 600; :").withTimeout(Duration.ofSeconds(1))))
        .hasMessage("sh did not finish within 1 s");
  }

  @Test
  void refusesAFloodOfOutput() {
    assertThatThrownBy(() -> processes.run(Command.of("yes")))
        .hasMessage("yes printed more than 16 MB");
  }

  @Test
  void keepsOnlyTheEndOfALongErrorOutput() {
    String stderr = processes.run(sh("seq 100000 >&2")).stderr();

    assertThat(stderr).endsWith("\n100000\n").hasSizeLessThan(10_000);
  }

  @Test
  void followsBothStreamsLineByLineAndSplitsAnEndlessLine() {
    List<String> lines = new ArrayList<>();

    processes.follow(sh("echo a; echo b >&2; head -c 9000000 /dev/zero"), lines::add);

    assertThat(lines.subList(0, 2)).containsExactly("a", "b");
    assertThat(lines.stream().mapToInt(String::length).sum()).isEqualTo(9_000_002);
    assertThat(lines.stream().mapToInt(String::length).max().orElseThrow()).isLessThan(3 << 20);
  }

  @Test
  void endsAGrandchildThatIgnoresSigtermWhenTheRunEnds() throws IOException {
    ChildProcess child =
        processes.start(sh("sh -c 'trap \"\" TERM; echo $$; exec sleep 600 >&-' & exec >&-; wait"));
    String pid = new String(child.stdout().readAllBytes(), UTF_8);
    ProcessHandle grandchild = ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();

    invocation.close();

    assertThat(child.isAlive()).isFalse();
    // Unlike isAlive, this does not wait for process 1 to reap it.
    Await.until("the grandchild to end", () -> grandchild.info().command().isEmpty());
  }

  @Test
  void survivesAChildThatKillsItsWholeGroup() {
    assertThat(processes.run(sh("kill 0")).exitCode()).isEqualTo(128 + 15);
  }

  @Test
  void namesAProgramThatIsMissing() {
    assertThatThrownBy(() -> processes.run(Command.of("no-such-tool")))
        .hasMessage("cannot run no-such-tool: it is not on PATH");
    assertThatThrownBy(() -> processes.runInForeground(List.of("./no-such-tool")))
        .hasMessage("cannot run ./no-such-tool: no such file");
    assertThatThrownBy(() -> processes.runInForeground(List.of("/etc/passwd")))
        .hasMessage("cannot run /etc/passwd: it is not executable");
  }
}
