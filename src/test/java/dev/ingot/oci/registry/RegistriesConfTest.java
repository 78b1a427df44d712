package dev.ingot.oci.registry;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Digest;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.TestRun;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistriesConfTest {

  private static final String SETTINGS =
      """
      [[registry]]
      location = "docker.io"
      mirror = [{location = "cache.example/hub"}, {location = "pinned.example", pull-from-mirror = "digest-only"}]
      [[registry]]
      prefix = "docker.io/library/alpine"
      location = "ours.example/alpine"
      [[registry]]
      prefix = "*.vendor.example"
      location = ""
      mirror-by-digest-only = true
      mirror = [{location = "cache.example/vendor"}]
      [[registry]]
      prefix = ""
      location = "bad.example"
      blocked = true
      """;

  @RegisterExtension final TestRun run = new TestRun();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      debian:12              | cache.example/hub/library/debian:12 docker.io/library/debian:12
      debian@D               | cache.example/hub/library/debian@D pinned.example/library/debian@D docker.io/library/debian@D
      alpine:3               | ours.example/alpine:3
      alpine2                | cache.example/hub/library/alpine2 docker.io/library/alpine2
      eu.vendor.example/a:1  | eu.vendor.example/a:1
      eu.vendor.example/a@D  | cache.example/vendor/a@D eu.vendor.example/a@D
      bad.example:5000/a     | bad.example:5000/a
      """)
  void listsTheMirrorsAndThenTheRegistry(String image, String sources) throws IOException {
    String digest = "@" + Digest.of(new byte[0]);

    assertThat(sourcesOf(SETTINGS, image.replace("@D", digest)))
        .isEqualTo(sources.replace("@D", digest));
  }

  @Test
  void aDropInOverridesTheMainFile() throws IOException {
    run.write(
        ".config/containers/registries.conf.d/ours.conf", "[[registry]]\nlocation = 'docker.io'\n");

    assertThat(sourcesOf(SETTINGS, "debian")).isEqualTo("docker.io/library/debian");
  }

  @Test
  void aBlockedRegistryOrABrokenFileIsNamed() {
    assertThatThrownBy(() -> sourcesOf(SETTINGS, "bad.example/a"))
        .hasMessageEndingWith("registries.conf blocks bad.example/a");
    assertThatThrownBy(() -> sourcesOf("[[registry]]\nlocation = docker.io\n", "debian"))
        .hasMessageContaining("registries.conf:2: not valid TOML");
  }

  private String sourcesOf(String settings, String image) throws IOException {
    run.write(".config/containers/registries.conf", settings);
    return new RegistriesConf(run.invocation())
        .sourcesOf(RegistryReference.parse(image)).stream()
            .map(source -> source.reference().toString())
            .collect(joining(" "));
  }
}
