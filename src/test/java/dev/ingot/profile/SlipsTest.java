package dev.ingot.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Fixtures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Valid profiles that probably do not do what was meant. A ~ stands for a line feed. */
class SlipsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '^',
      textBlock =
          """
          policy: {denyPaths: /a}~checks: {policy: {type: command, run: 'true'}} => 4:10: the check "policy" replaces
          pip: [six]~checks: {python: {type: command, run: 'true'}}              => 4:10: the check "python" replaces
          policy: {denyPaths: /a}~checks: {policy: {denyPaths: /b}}              => 4:10: the check "policy" replaces policy.denyPaths
          checks: {python: {type: command, run: 'true'}}                         => ^^
          pip: [six]~checks: {python: {imports: [six]}}                          => ^^
          pip: [six]~checks: {python: null}                                      => ^^
          pip: [six]~checks: {python: {type: command, run: a}, b: {type: python}} => ^^
          run: >~  git --version~  jq --version                                  => 3:6: YAML joins these lines
          run:~- echo a~  /bin/b                                                 => 4:3: YAML joins these lines
          checks:~  a:~    type: command~    run: >-~      echo a~      false    => 6:10: YAML joins these lines
          run: >~  cmake -S .~  -B out &&~  make~  | cat                         => ^^
          run: >~  echo a~~  echo b                                              => ^^
          run: |~  echo a~  echo b                                               => ^^
          description: >~  two~  lines                                           => ^^
          run: echo 192.0.2.5 db >> /etc/hosts                                   => 3:6: the engine mounts its own /etc/hosts
          run: echo a | tee -a "/etc/resolv.conf"                                => 3:6: the engine mounts its own /etc/resolv.conf
          run: cat /etc/hosts > /etc/hosts.allow                                 => ^^
          """)
  void aSlipIsNamedWithItsLine(String yaml, String warning) {
    Path file =
        Fixtures.write(
            directory.resolve("p.yaml"), "version: 1\nname: p\n" + yaml.replace('~', '\n') + "\n");
    List<String> warnings = new ArrayList<>();

    new ProfileLoader(warnings::add).load(file.toString(), Map.of());

    assertThat(warnings)
        .hasSize(warning.isEmpty() ? 0 : 1)
        .allMatch(text -> text.contains("p.yaml:" + warning));
  }
}
