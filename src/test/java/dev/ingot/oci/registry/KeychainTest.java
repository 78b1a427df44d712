package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.TestRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeychainTest {
  private static final String CONFIG = ".docker/config.json";

  @RegisterExtension final TestRun run = new TestRun();

  @Test
  void podmansFilesComeBeforeDockers() throws IOException {
    run.variables.put("REGISTRY_AUTH_FILE", run.home.resolve("named.json").toString());
    List<Path> files = new ArrayList<>();
    for (String name :
        List.of("named.json", "run/containers/auth.json", ".config/containers/auth.json", CONFIG)) {
      files.add(run.write(name, auths(entry("reg.test", "me:" + name))));
    }
    for (Path file : files) {
      assertThat(find("reg.test/app").map(Credential::source)).contains(file.toString());
      Files.delete(file);
    }
    assertThat(find("reg.test/app")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "https://index.docker.io/v1/, debian, true",
    "docker.io, registry-1.docker.io/team/app, true",
    "https://reg.test/v2/, reg.test/app, true",
    "reg.test/team, reg.test/team/app, true",
    "reg.test/team, reg.test/teammate/app, false",
    "reg.test, reg.test:5000/app, false",
    "reg.test, reg.test.example/app, false"
  })
  void aLoginServesOnlyWhatItsKeyCovers(String key, String image, boolean serves)
      throws IOException {
    run.write(CONFIG, auths(entry(key, "me:pw")));
    assertThat(find(image).isPresent()).isEqualTo(serves);
  }

  @Test
  void theNarrowestLoginWinsInAFileSavedByHand() throws IOException {
    run.write(
        CONFIG,
        "\uFEFF"
            + auths(entry("reg.test", "me:wide") + ",\r\n" + entry("reg.test/team", "me:a:b\n")));
    assertThat(find("reg.test/team/app").map(Credential::secret)).contains("a:b");
  }

  @Test
  void aHelperForTheRegistryBeatsTheGeneralStore() throws IOException {
    helper("general", "printf '{\"Username\": \"me\", \"Secret\": \"%s\"}' \"$1 $(cat)\"");
    helper("special", "echo '{\"Username\": \"<token>\", \"Secret\": \"t\"}'");
    run.write(
        CONFIG, "{\"credsStore\": \"general\", \"credHelpers\": {\"reg.test\": \"special\"}}");

    assertThat(find("reg.test/app").map(Credential::isIdentityToken)).contains(true);
    assertThat(find("debian").map(Credential::secret)).contains("get https://index.docker.io/v1/");
  }

  @Test
  void aHelperThatKnowsNothingIsNoCauseForAWarning() throws IOException {
    helper("empty", "echo credentials not found in native keychain; exit 1");
    run.write(CONFIG, "{\"credsStore\": \"empty\"}");
    assertThat(find("reg.test/app")).isEmpty();
    assertThat(run.progress.warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"auths": {"reg.test": {"auth": hunter2}}}   | config.json: it is not valid JSON
          {"auths": {"reg.test": {"auth": "hunter2"}}} | is not USER:PASSWORD in base64
          {"credsStore": "absent"}                     | docker-credential-absent: it is not on PATH
          {"credsStore": "late"}                       | exited with status 1: locked
          """)
  void aBrokenSourceIsAWarningThatQuotesNoSecret(String config, String warning) throws IOException {
    helper("late", "echo '{\"Secret\": \"hunter2\"}'; echo locked >&2; exit 1");
    run.write(CONFIG, config);
    assertThat(find("reg.test/app")).isEmpty();
    assertThat(run.progress.warnings)
        .singleElement()
        .asString()
        .contains(warning)
        .doesNotContain("hunter2");
  }

  private void helper(String name, String script) throws IOException {
    Path file = run.write("bin/docker-credential-" + name, "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private static String auths(String entries) {
    return "{\"auths\": {" + entries + "}}";
  }

  private static String entry(String key, String login) {
    return "\"%s\": {\"auth\": \"%s\"}"
        .formatted(key, Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
  }

  private Optional<Credential> find(String image) {
    return new Keychain(run.invocation()).find(RegistryReference.parse(image));
  }
}
