package dev.ingot.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestTest {
  private static final Descriptor BLOB = Descriptor.of(MediaTypes.CONFIG, new byte[1]);

  @Test
  void aManifestWithNoMediaTypeAndUnknownFieldsKeepsItsBytes() {
    byte[] bytes =
        ("{ \"schemaVersion\":2, \"layers\": null, \"new\": 1.0,\n \"config\": "
                + BLOB.toJson().put("data", "AA==")
                + "}")
            .getBytes(UTF_8);
    Manifest manifest = Manifest.parse(bytes, "test");
    assertThat(manifest.bytes()).isEqualTo(bytes);
    assertThat(manifest.mediaType()).isEqualTo(MediaTypes.MANIFEST);
    assertThat(manifest.blobs()).containsExactly(BLOB);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <html>                                                                | not valid JSON
          {"schemaVersion": 1}                                                  | schema 2
          {"schemaVersion": 2, "manifests": [], "layers": []}                   | either
          {"schemaVersion": 2, "manifests": [], "mediaType": "text/plain"}      | does not match
          {"schemaVersion": 2, "manifests": [{"size": -1}]}                     | no valid size
          {"schemaVersion": 2, "config": {"size": 1, "digest": "sha256:../.."}} | not a digest
          """)
  void aBrokenManifestIsExplained(String json, String cause) {
    assertThatThrownBy(() -> Manifest.parse(json.getBytes(UTF_8), "app:v1"))
        .hasMessageContainingAll("the manifest of app:v1", cause);
  }

  @Test
  void aConfigGivesItsSettingsAsTheyAre() {
    String json =
        """
        {"os": "linux", "architecture": "arm64", "variant": "v8", "rootfs": {"diff_ids": null},
         "config": {"User": "ci", "Labels": null, "Env": ["A=b=c\\nd", "BARE"]}}
        """;
    ImageConfig config = ImageConfig.parse(json.getBytes(UTF_8), "test");
    assertThat(config.env()).containsExactly(entry("A", "b=c\nd"), entry("BARE", ""));
    assertThat(config.labels()).isEmpty();
    assertThat(config.user()).isEqualTo("ci");
    assertThat(config.platform()).hasToString("linux/arm64");
  }

  @Test
  void aConfigWhoseRootfsIsNotLayersIsRefused() {
    byte[] config = "{\"rootfs\": {\"type\": \"blocks\", \"diff_ids\": []}}".getBytes(UTF_8);

    assertThatThrownBy(() -> ImageConfig.parse(config, "app:v1"))
        .hasMessageContainingAll("the config of app:v1", "unknown type blocks");
  }

  @Test
  void aDigestIsAStringInJson() throws IOException {
    String json = Json.MAPPER.writeValueAsString(BLOB.digest());
    assertThat(json).isEqualTo("\"" + BLOB.digest() + "\"");
    assertThat(Json.MAPPER.readValue(json, Digest.class)).isEqualTo(BLOB.digest());
  }

  @Test
  void damageAnywhereGivesAFailureAndNeverACrash() {
    byte[] manifest = Manifest.image(BLOB, List.of(BLOB), Map.of("a", "b")).bytes();
    damage(manifest, bytes -> Manifest.parse(bytes, "test").bytes());
    damage(TestImage.of("linux/amd64").config, bytes -> ImageConfig.parse(bytes, "test").bytes());
  }

  private static void damage(byte[] original, Function<byte[], byte[]> parser) {
    Random random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      byte[] bytes = original.clone();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        assertThat(parser.apply(bytes)).isEqualTo(bytes);
      } catch (Failure e) {
        assertThat(e.kind()).isEqualTo(FailureKind.ENVIRONMENT);
      }
    }
  }
}
