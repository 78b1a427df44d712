package dev.ingot.builder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Platform;
import dev.ingot.rig.CountingRelay;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.TestCa;
import dev.ingot.rig.TestLayer;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import dev.ingot.system.Json;
import dev.ingot.system.SafeFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The overlay on bases that other tools made, written here byte by byte. */
class OverlayIT {
  private static final String OCI = "application/vnd.oci.image.";

  @TempDir Path directory;
  private Path layout;
  private Path zstdLayer;
  private JsonNode baseManifest;

  /**
   * An index, whose image has a zstd layer, a plain one with inline data, and fields of its own.
   */
  @BeforeEach
  void writeBase() throws IOException {
    layout = directory.resolve("base");
    byte[] noise = new byte[2_000_000];
    new Random(1).nextBytes(noise);
    byte[] lower =
        new TestLayer()
            .directory("usr", 0755, 0)
            .directory("usr/lib", 0750, 7)
            .link("lib", "usr/lib")
            .file("noise", noise)
            .bytes();
    byte[] upper = new TestLayer().link("out", "../../.." + directory + "/outside").bytes();
    byte[] packed = com.github.luben.zstd.Zstd.compress(lower);
    byte[] config =
        """
        {"os": "linux", "architecture": "%s", "future": {"big": 12345678901234567890},
         "config": {"StopSignal": "SIGRTMIN+3", "Env": ["TWO=lines\\nof text"], "Healthcheck": {"Test": ["NONE"]}},
         "rootfs": {"type": "layers", "diff_ids": ["%s", "%s"]}}
        """
            .formatted(Platform.current().architecture(), Digest.of(lower), Digest.of(upper))
            .getBytes(UTF_8);
    String manifest =
        "{\"schemaVersion\": 2, \"config\": {%s, %s}, \"layers\": [{%s, \"annotations\": {\"a\": \"b\"}}, {%s, %s}]}"
            .formatted(
                blob("config.v1+json", config),
                inline(config),
                blob("layer.v1.tar+zstd", packed),
                blob("layer.v1.tar", upper),
                inline(upper));
    String index =
        "{\"schemaVersion\": 2, \"manifests\": [{%s, \"platform\": {\"os\": \"linux\", \"architecture\": \"%s\"}}]}"
            .formatted(
                blob("manifest.v1+json", manifest.getBytes(UTF_8)),
                Platform.current().architecture());
    Fixtures.write(
        layout.resolve("index.json"),
        "{\"schemaVersion\": 2, \"manifests\": [{%s}]}"
            .formatted(blob("index.v1+json", index.getBytes(UTF_8))));
    Fixtures.write(layout.resolve("oci-layout"), "{\"imageLayoutVersion\": \"1.0.0\"}");
    zstdLayer = layout.resolve("blobs/sha256/" + Digest.of(packed).hex());
    baseManifest = Json.MAPPER.readTree(manifest);
  }

  @Test
  void everyFieldOfTheBaseSurvivesAndAnotherRunnerNeedNotReadItAgain() throws IOException {
    try (RegistryRig registry = RegistryRig.plain();
        CountingRelay relay = new CountingRelay(registry.address())) {
      String repository = relay.address() + "/next";
      String image =
          build("oci:" + layout, "/lib/x", "--push", repository, "--compression=zstd").reference();

      JsonNode layers =
          Json.MAPPER.readTree(Shell.output("crane", "manifest", image)).get("layers");
      assertThat(layers)
          .hasSize(3)
          .startsWith(baseManifest.at("/layers/0"), baseManifest.at("/layers/1"));
      assertThat(layers.at("/2/mediaType").asText()).endsWith("+zstd");
      assertThat(Shell.output("crane", "config", image))
          .contains("12345678901234567890", "SIGRTMIN+3", "TWO=lines\\nof text", "Healthcheck");
      assertThat(topLayer(image))
          .containsPattern("drwxr-x--- 7/7 .* usr/lib/\n.* usr/lib/x\n")
          .doesNotContain(" lib/");

      build(image, "/y", "--push", repository).expect(0);
      SafeFiles.deleteTree(Ingot.in(directory).home());
      relay.take();
      build(image, "/z", "--push", relay.address() + "/other", "--cache-from", repository)
          .expect(0);
      assertThat(relay.take()).isLessThan(Files.size(zstdLayer) / 10);
    }
  }

  @Test
  void aLinkThatPointsAboveTheRootResolvesInsideTheImage() throws IOException {
    try (RegistryRig registry = RegistryRig.plain()) {
      String image =
          build("oci:" + layout, "/out/file", "--push", registry.address() + "/next").reference();

      assertThat(topLayer(image))
          .contains(" " + directory.toString().substring(1) + "/outside/file\n")
          .doesNotContain("..");
      assertThat(directory.resolve("outside")).doesNotExist();
    }
  }

  @Test
  void aFileCannotReplaceADirectoryOrGoBelowAFile() {
    assertThat(build("oci:" + layout, "/usr/lib", "--push=oci:base").expect(1).stderr())
        .contains("/usr/lib is a directory");
    assertThat(build("oci:" + layout, "/noise/x", "--push=oci:base").expect(1).stderr())
        .contains("/noise is not a directory");
  }

  @ParameterizedTest
  @ValueSource(strings = {"base", "elsewhere"})
  void aLayerThatDoesNotMatchItsDigestIsRefused(String destination) throws IOException {
    byte[] bytes = Files.readAllBytes(zstdLayer);
    bytes[bytes.length / 2] ^= 1;
    Files.write(zstdLayer, bytes);

    assertThat(build("oci:" + layout, "/x", "--push=oci:" + destination).expect(3).stderr())
        .contains(zstdLayer.getFileName().toString(), "corrupt");
    assertThat(Shell.run(Command.of("grep", "-rl", "candidate-", directory.toString())).stdout())
        .isEmpty();
  }

  @Test
  void aFullDiskIsNamedAndAFullCacheOnlyCausesAWarning() {
    profile("oci:" + layout, "/x");

    assertThat(onSmallDisk("1m").run("build", "p.yaml", "--push=oci:small/out").expect(3).stderr())
        .contains("small/out", "No space left on device")
        .doesNotContain("Exception");
    assertThat(
            onSmallDisk("4k")
                .with("INGOT_HOME", directory + "/small")
                .run("build", "p.yaml", "--push=oci:out")
                .expect(0)
                .stderr())
        .contains("going on without the cache", "No space left on device");
  }

  @Test
  void aBadCertificateBuildsNothing() throws IOException {
    TestCa ca = new TestCa(directory.resolve("ca"));
    Fixtures.write(
        directory.resolve("root.crt"),
        Files.readString(ca.rootFile()) + Files.readString(ca.rootKeyFile()));
    Fixtures.write(
        directory.resolve("p.yaml"),
        "version: 1\nname: p\nbase: {from: 'oci:base'}\ntrust: {certificates: root.crt}");

    assertThat(Ingot.in(directory).run("build", "p.yaml", "--push=oci:out").expect(2).stderr())
        .contains("p.yaml:4:", "root.crt contains a private key");
    assertThat(directory.resolve("out")).doesNotExist();
  }

  /** The directory "small" is a file system of that size, of which 4 KB are taken. */
  private Ingot onSmallDisk(String size) {
    String mount =
        "mkdir -p small && mount -t tmpfs -o size=$0 none small && echo >small/taken && exec \"$@\"";
    return Ingot.in(directory)
        .through(List.of("unshare", "--map-root-user", "--mount", "sh", "-c", mount, size));
  }

  private String topLayer(String image) {
    Tools.require("crane", "zstd");
    String script = "crane blob \"${0%@*}@$1\" >\"$2\" && tar --numeric-owner -tvf \"$2\"";
    try {
      String digest =
          Json.MAPPER
              .readTree(Shell.output("crane", "manifest", image))
              .at("/layers/2/digest")
              .asText();
      return Shell.output("sh", "-c", script, image, digest, directory + "/top");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Ingot.Result build(String base, String file, String... options) {
    profile(base, file);
    return Ingot.in(directory)
        .run(
            Stream.concat(Stream.of("build", "p.yaml"), Stream.of(options)).toArray(String[]::new));
  }

  private void profile(String base, String file) {
    Fixtures.write(
        directory.resolve("p.yaml"),
        "version: 1\nname: p\nbase: {from: '%s'}\nfiles: {%s: {text: x}}".formatted(base, file));
  }

  /** Stores it, and returns the fields of its descriptor. */
  private String blob(String type, byte[] content) throws IOException {
    Digest digest = Digest.of(content);
    Files.write(
        Files.createDirectories(layout.resolve("blobs/sha256")).resolve(digest.hex()), content);
    return "\"mediaType\": \"%s\", \"digest\": \"%s\", \"size\": %d"
        .formatted(OCI + type, digest, content.length);
  }

  private static String inline(byte[] content) {
    return "\"data\": \"" + Base64.getEncoder().encodeToString(content) + "\"";
  }
}
