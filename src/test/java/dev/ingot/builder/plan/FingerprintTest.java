package dev.ingot.builder.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.Platform;
import dev.ingot.profile.ProfileLoader;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Shell;
import dev.ingot.rig.TestCa;
import dev.ingot.yaml.SourceLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
  private static final String PROFILE =
      """
      version: 1
      name: one
      base: {from: example.com/base, packageManager: apt}
      buildEnv: {A: a, B: b}
      repositories: {vendor: {url: "http://example.com", suite: s, components: main, keys: key.asc}}
      packages: [git]
      pip: [six]
      python: {basePackages: false}
      run: [first, "second\\nline"]
      files:
        /early: {from: early, early: true, mode: "0600"}
        /late: {from: late}
      env: {E: e}
      user: me
      checks: {c: {type: file, path: /c}}
      """;
  private static final String KEY = "-----BEGIN PGP PUBLIC KEY BLOCK-----\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "A: a > A: b", "suite: s > suite: t", "[git] > [git=1]", "[six] > [six==1]", "false > true",
        "first > other", "line > other", "/early: > /moved:", "0600 > 0644",
            "from: early > from: late",
        "key.asc > other.asc"
      })
  void whatChangesTheFoundationChangesIt(String old, String edited) {
    assertThat(of(PROFILE.replace(old, edited))).isNotEqualTo(of(PROFILE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "name: one > name: two", "A: a, B: b > B: b, A: a", "/late: > /moved:",
            "from: late > from: early",
        "E: e > E: f", "user: me > user: you", "path: /c > path: /d",
            "example.com/base > mirror.example.com/base"
      })
  void nothingElseDoes(String old, String edited) {
    assertThat(PROFILE).contains(old);
    assertThat(of("# Every line has moved.\n" + PROFILE.replace(old, edited)))
        .isEqualTo(of(PROFILE));
  }

  @Test
  void coversTheBaseAndThePlatformButNeitherRootsNorTheDirectory() {
    Plan.Foundation steps = steps(PROFILE);
    String trust = "trust: {certificates: %s}".formatted(new TestCa(directory).rootFile());

    assertThat(Fingerprint.of(steps, "other", Platform.parse("linux/amd64")))
        .isNotEqualTo(of(PROFILE));
    assertThat(Fingerprint.of(steps, "base", Platform.parse("linux/arm64")))
        .isNotEqualTo(of(PROFILE));
    assertThat(of(PROFILE + trust)).isEqualTo(of(PROFILE));
  }

  @Test
  void aCommentCountsInTheProfilesScriptButNotInAHelperScript() {
    assertThat(of(PROFILE.replace("nline", "n# a\\nline")))
        .isNotEqualTo(of(PROFILE.replace("nline", "n# b\\nline")));
    assertThat(ofHelper("# A comment.\n\n  # Another.\necho a # A third.\n"))
        .isEqualTo(ofHelper("echo a\n"))
        .isNotEqualTo(ofHelper("echo b\n"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cat <<END\n# %s\nEND\n",
        "cat <<-'END' >file\n# %s\n\tEND\n",
        "echo 'a\n# %s\n'\n",
        "echo \"a\\\" # %s\"\n",
        "echo \"$(echo \" # %s\")\"\n",
        "# It's\necho ' # %s'\n",
        "echo $# a#%s\n",
        "echo ${a:- #%s}\n",
        "echo a\\ #%s\n"
      })
  void aHashThatStartsNoCommentCounts(String script) {
    assertThat(ofHelper(script.formatted("one"))).isNotEqualTo(ofHelper(script.formatted("two")));
  }

  /** Bash prints a script as it parsed it, without comments. */
  @Test
  void bashAgreesOnWhatIsACommentInEveryHelperScript() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/main/resources/dev/ingot/builder/plan"))) {
      for (Path file : files.toList()) {
        String code = ShellComments.strip(Files.readString(file));
        Path stripped = Files.writeString(directory.resolve("stripped.sh"), code);

        assertThat(code).doesNotContainPattern("(?m)(^|\\s)# ");
        assertThat(parsed(stripped)).isEqualTo(parsed(file));
      }
    }
  }

  private static List<String> parsed(Path script) {
    return Shell.output("bash", "--pretty-print", script.toString())
        .lines()
        .filter(line -> !line.isBlank())
        .toList();
  }

  private static Fingerprint ofHelper(String script) {
    Step.Run run = new Step.Run(List.of("sh"), Map.of("helper.sh", new Step.Script(script)));
    Step step = new Step("step", SourceLocation.of("p.yaml"), run);
    return Fingerprint.of(
        new Plan.Foundation(Map.of(), List.of(step)), "base", Platform.parse("linux/amd64"));
  }

  private Fingerprint of(String profile) {
    return Fingerprint.of(steps(profile), "base", Platform.parse("linux/amd64"));
  }

  private Plan.Foundation steps(String profile) {
    Path own = directory.resolve(UUID.randomUUID().toString());
    Map.of("early", "1", "late", "2", "key.asc", KEY, "other.asc", KEY + "x", "p.yaml", profile)
        .forEach((name, text) -> Fixtures.write(own.resolve(name), text));
    return Plan.of(
            new ProfileLoader(Assertions::fail).load(own + "/p.yaml", Map.of()),
            SigningKeys.offline())
        .foundation();
  }
}
