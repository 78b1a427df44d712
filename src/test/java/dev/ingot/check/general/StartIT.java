package dev.ingot.check.general;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Blame;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Images that cannot start, in real engines. */
class StartIT {
  private static final List<String[]> CASES =
      """
      /s/good => PASS /s/good can start as user 65534:65534 in /s
      ./good-env => PASS
      /s/good-split => PASS
      /s/nested => PASS
      /sbin/ldconfig => PASS
      tool => PASS /s/second/tool can start
      env,/s/bare => PASS
      bash,plain => PASS
      /s/wrapper,tool => PASS
      /s/wrapper,migrate => PASS
      /s/good,no-server => PASS
      /s/wrapper,no-server => WARN passes no-server to exec
      /s/none => FAIL /s/none does not exist
      bash -l => FAIL bash -l is not on PATH (/s/first:
      /s/link => FAIL is a broken link to gone
      /s/directory => FAIL is not a file
      /s/plain => FAIL is not executable
      /s/roots => FAIL is not executable
      /s/closed/run => FAIL is in /s/closed, which the image's user cannot enter
      /s/unreadable => WARN is not readable
      /s/crlf => FAIL has a CRLF
      /s/crlf-env => FAIL has a CRLF
      /s/bom => FAIL byte order mark
      /s/bare => FAIL has no #! line
      /s/empty => FAIL has no #! line
      /s/no-python => FAIL /usr/bin/python9, the interpreter of /s/no-python, does not exist
      /s/no-env => FAIL python9, the interpreter of /s/no-env, is not on PATH
      /s/two-words => FAIL bash -e, the interpreter
      /s/loop => FAIL loop of #! lines
      /s/foreign => FAIL another architecture (s390x)
      /s/no-loader => FAIL needs the loader /lib
      /s/no-library => FAIL libtgone.so
      /s/cut => FAIL is truncated
      sh,-c,no-server --port 80 => FAIL no-server is not on PATH
      sh,-c,exec /s/crlf now => FAIL /s/crlf has a CRLF
      bash,/s/none.sh => FAIL /s/none.sh does not exist
      bash,mounted.sh => WARN is not in the working directory
      """
          .lines()
          .map(line -> line.split(" => ", -1))
          .toList();

  @TempDir private Path directory;

  @Test
  void followsEachCommandAsTheKernelWouldAndRunsNone() {
    StringBuilder script = new StringBuilder();
    for (String[] row : CASES) {
      String probe = check(row).probe().fragments().get(Probe.Scope.IMAGE);
      script.append(
          "sh -c \"$probe\" %s; echo ==\n"
              .formatted(
                  Sh.quote("sh")
                      + " "
                      + probe.lines().findFirst().orElseThrow().substring("set -- ".length())));
    }
    EngineRig engine = EngineRig.podman();
    String[] outputs =
        engine
            .run(
                engine.debian(),
                "sh -c %s; export probe=%s PATH=/s/first:/s/second:$PATH; cd /s; setpriv --reuid=65534 --regid=65534 --clear-groups sh -c %s; ls /tmp"
                    .formatted(
                        Sh.quote(Resources.text(StartIT.class, "start-cases.sh")),
                        Sh.quote(Resources.text(StartCheck.class, "start.sh")),
                        Sh.quote(script.toString())))
            .split("==\n", -1);

    for (int i = 0; i < CASES.size(); i++) {
      String[] row = CASES.get(i);
      Finding finding =
          check(row)
              .judge(
                  new Evidence(
                      Map.of(Probe.Scope.IMAGE, new Output(0, outputs[i], "")), Blame.HOST));
      assertThat(finding.status().name() + " " + finding.summary())
          .as(row[0])
          .startsWith(row[1].substring(0, 4))
          .contains(row[1].substring(4).strip());
    }
    assertThat(outputs[CASES.size()]).doesNotContain("ran");
  }

  @OnBothEngines
  void aUserGroupOrDirectoryThatTheEngineRefusesIsTheImagesFailure(EngineRig engine) {
    Fixtures.write(
        directory.resolve("checks.yaml"),
        "{version: 1, name: start, checks: {start: {type: start}, other: {type: file, path: /etc}}}");

    assertThat(verify(engine, "USER ci"))
        .containsPattern("FAIL +start +the image cannot start: it has no user \"ci\"")
        .containsPattern("SKIP +other +not run");
    assertThat(verify(engine, "USER nobody:ci")).contains("it has no group \"ci\"");
    assertThat(verify(engine, "WORKDIR /app\nRUN rmdir /app && touch /app"))
        .contains("working directory");
  }

  @Test
  void aBuildAddsTheCheckAndANumberNeedsNoAccount() {
    Fixtures.write(
        directory.resolve("image.yaml"),
        "{version: 1, name: start, base: {from: '%s'}, user: '4242:4243', workdir: /new, cmd: [bash]}"
            .formatted(Bases.debian()));
    Ingot ingot = Ingot.in(directory).on(EngineRig.podman());

    assertThat(ingot.run("verify", ingot.run("build", "image.yaml").reference()).stdout())
        .containsPattern("PASS +start +\\S*bash can start as user 4242:4243 in /new");
  }

  @Test
  void softwareThatOnlyRootCanReachWarns() {
    Fixtures.write(
        directory.resolve("image.yaml"),
        "{version: 1, name: start, base: {from: '%s'}, user: nobody, env: {PATH: '/root/bin:$PATH'}}"
            .formatted(Bases.debian()));
    Ingot ingot = Ingot.in(directory).on(EngineRig.podman());

    assertThat(ingot.run("verify", ingot.run("build", "image.yaml").reference()).stdout())
        .containsPattern("WARN +start +/root/bin is on a search path");
  }

  private String verify(EngineRig engine, String instructions) {
    String name = "localhost/rig/start:" + UUID.randomUUID();
    Path context = directory.resolve("context");
    Fixtures.write(context.resolve("Dockerfile"), "FROM " + engine.debian() + "\n" + instructions);
    engine.cli("build", "--network=host", "--tag=" + name, context.toString());
    return Ingot.in(directory)
        .on(engine)
        .run("verify", name, "--profile", "checks.yaml")
        .expect(1)
        .stdout();
  }

  private static StartCheck check(String[] row) {
    return new StartCheck(List.of(row[0].split(",", -1)));
  }
}
