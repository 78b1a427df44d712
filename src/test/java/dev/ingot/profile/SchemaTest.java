package dev.ingot.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Golden;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The schema that editors read must agree with Ingot, on YAML as an editor parses it. */
class SchemaTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
          .getSchema(ProfileSchema.jsonSchema());

  @TempDir Path directory;

  @Test
  @Tag("golden")
  void theCommittedSchemaIsCurrent() throws IOException {
    Golden.assertCurrent(
        Path.of("docs/profile.schema.json"), ProfileSchema.jsonSchema().toPrettyString() + "\n");
  }

  @Test
  void acceptsEveryShippedProfile() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("profiles"))) {
      List<Path> profiles = files.filter(file -> file.toString().endsWith(".yaml")).toList();
      assertThat(profiles).isNotEmpty();
      for (Path profile : profiles) {
        assertThat(schemaErrors(Files.readString(profile))).as("%s", profile).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "packages: git",
        "env: {A: 3.10, B: no, C: null}",
        "files: {/a: {text: x, mode: 0755}}",
        "x-anchors: {any: [thing]}",
        "checks: {a: {type: command, run: 'true', timeout: 90, needs: []}}",
        "vars: {v: rocm}\naccelerator: {vendor: '${{ v }}'}"
      })
  void acceptsWhatIngotAccepts(String yaml) {
    assertThat(load(yaml).name()).isEqualTo("p");
    assertThat(schemaErrors(yaml)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pakages: [git]",
        "env: [A]",
        "base: {packageManager: yum}",
        "accelerator: {vendor: amd}",
        "checks: {a: {type: comand}}",
        "checks: {a: {type: file, path: /a, run: x}}"
      })
  void refusesWhatIngotRefuses(String yaml) {
    assertThatThrownBy(() -> load(yaml)).isInstanceOf(Failure.class);
    assertThat(schemaErrors(yaml)).isNotEmpty();
  }

  private Profile load(String yaml) {
    Path file = Fixtures.write(directory.resolve("p.yaml"), "version: 1\nname: p\n" + yaml);
    return new ProfileLoader(warning -> {}).load(file.toString(), Map.of());
  }

  private static List<?> schemaErrors(String yaml) {
    JsonNode tree = Json.MAPPER.valueToTree(new Yaml().load(yaml.replace("!replace", "")));
    return SCHEMA.validate(tree);
  }
}
