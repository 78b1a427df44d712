package dev.ingot.publish;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Annotations;
import dev.ingot.publish.gate.ResultArtifact;
import dev.ingot.publish.sbom.Sbom;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import dev.ingot.system.Json;
import dev.ingot.system.Processes;
import dev.ingot.system.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cyclonedx.Version;
import org.cyclonedx.parsers.JsonParser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that share nothing but a registry, as users and their tools see them. */
class ReleaseIT {

  private static final int MATRIX = 16;
  private static final String RESULT = ResultArtifact.TYPE;

  @TempDir private static Path shared;
  private static RegistryRig registry;
  private static String built;

  @TempDir private Path directory;
  private final String name = UUID.randomUUID().toString();
  private int jobs;

  @BeforeAll
  static void buildWithDocker() throws IOException {
    Tools.require("cosign", "crane", "oras", "syft");
    registry = RegistryRig.plain();
    Files.writeString(
        shared.resolve("fill.sh"),
        Resources.text(ReleaseIT.class, "/dev/ingot/check/policy/miniconda.sh"));
    String matrix =
        IntStream.range(0, MATRIX)
            .mapToObj(
                n -> "  job%d: {type: command, run: test %d != 7, default: false}".formatted(n, n))
            .collect(joining("\n"));
    Files.writeString(
        shared.resolve("p.yaml"),
        """
        version: 1
        name: release
        base: {from: '%s'}
        files:
          /tmp/fill.sh: {from: fill.sh, early: true}
          /usr/lib/modules/6.1.0-9/extra/habana-labs.ko.xz: {text: a stand-in, early: true}
        run: sh /tmp/fill.sh
        publish: {require: hardware}
        checks:
          shell: {type: command, run: "true"}
          card: {type: command, run: "true", stage: hardware}
        %s
        """
            .formatted(Bases.debian(), matrix));
    String candidates = registry.address() + "/candidates";
    built =
        Ingot.in(shared)
            .on(EngineRig.docker())
            .with(Map.of("CI_PROJECT_URL", "https://example.com/images", "CI_COMMIT_SHA", "c0ffee"))
            .run("build", "p.yaml", "--push", candidates, "--cache-from", candidates)
            .reference();
    for (String key : List.of("ours", "theirs")) {
      tool("cosign", "generate-key-pair", "--output-key-prefix=" + shared.resolve(key));
    }
  }

  @AfterAll
  static void stop() {
    if (registry != null) {
      registry.close();
    }
  }

  @Test
  void threeJobsReleaseASignedImageWithItsResultAndSbomAndTwoCannot() throws IOException {
    String candidate = candidate();
    String[] publish = {
      "publish",
      candidate,
      release(),
      "--tag=stable",
      "--results-key=" + key("ours.pub"),
      "--sign=" + key("ours.key")
    };
    assertThat(job().run(publish).expect(1).stderr()).contains("the hardware stage is unproven");
    assertThat(attempt("crane", "digest", release() + ":stable").succeeded()).isFalse();

    runner()
        .run(
            "verify",
            candidate,
            "--on=host",
            "--require=hardware",
            "--attach",
            "--sign=" + key("ours.key"))
        .expect(0);
    String published = job().run(publish).reference();

    assertThat(tool("crane", "digest", release() + ":stable").strip()).isEqualTo(digestOf(built));
    assertThat(published).endsWith(digestOf(built));
    assertThat(tool("crane", "manifest", published))
        .contains(Annotations.BASE_DIGEST, "https://example.com/images", "c0ffee");
    assertThat(attached(published, RESULT)).hasSize(1);
    assertThat(attached(published, Sbom.TYPE)).hasSize(1);
    assertThat(
            tool(
                "cosign",
                "verify",
                "--key=" + key("ours.pub"),
                "--insecure-ignore-tlog",
                release() + ":stable"))
        .contains(digestOf(built));
    assertThat(
            attempt(
                    "cosign",
                    "verify",
                    "--key=" + key("theirs.pub"),
                    "--insecure-ignore-tlog",
                    published)
                .succeeded())
        .isFalse();
  }

  @Test
  @Tag("real")
  void sixteenRunsAtOnceLoseNoResultAndOneFailureClosesTheGate() throws IOException {
    String candidate = candidate();
    runner().run("verify", candidate, "--on=host", "--attach").expect(0);
    List<Ingot.Running> running = new ArrayList<>();
    try {
      for (int n = 0; n < MATRIX; n++) {
        running.add(
            runner()
                .with("INGOT_JAVA_OPTS", "-XX:TieredStopAtLevel=1")
                .start("verify", candidate, "--only=job" + n, "--attach"));
      }
      for (int n = 0; n < MATRIX; n++) {
        running.get(n).await().expect(n == 7 ? 1 : 0);
      }
    } finally {
      running.forEach(Ingot.Running::close);
    }

    assertThat(attached(candidate, RESULT)).hasSize(1 + MATRIX);
    assertThat(job().run("publish", candidate, release()).expect(1).stderr())
        .containsOnlyOnce("\n  - ")
        .contains("job7 failed");
  }

  @Test
  void onlyResultsThatTheKeySignedCountAndOneEditedSinceStopsIt() throws IOException {
    String candidate = candidate();
    String[] publish = {"publish", candidate, release(), "--results-key=" + key("ours.pub")};
    runner().run("verify", candidate, "--on=host", "--attach").expect(0);
    assertThat(job().run(publish).expect(1).stderr()).contains("1 unsigned result");
    List<String> unsigned = attached(candidate, RESULT);

    runner().run("verify", candidate, "--on=host", "--attach", "--sign=env://KEY").expect(0);
    String signed =
        attached(candidate, RESULT).stream()
            .filter(it -> !unsigned.contains(it))
            .findAny()
            .orElseThrow();
    assertThat(job().run(publish).expect(3).stderr())
        .contains("bad signature", "oras manifest delete " + signed);

    tool("oras", "pull", "--plain-http", "--output=" + directory, signed);
    tool("oras", "manifest", "delete", "--plain-http", "--force", signed);
    job().run(publish).expect(1);
    Path result = directory.resolve("result.json");
    Files.writeString(result, Files.readString(result).replace("\"host\"", "\"ssh://gpu\""));
    tool(
        "oras",
        "attach",
        "--plain-http",
        "--disable-path-validation",
        "--artifact-type=" + RESULT,
        candidate,
        result + ":application/json",
        directory.resolve("result.sigstore.json") + ":" + Cosign.BUNDLE);
    assertThat(
            job()
                .run("publish", candidate, release(), "--results-key=" + key("theirs.pub"))
                .expect(3)
                .stderr())
        .contains("changed after signing");
  }

  @Test
  void anEnginesCopyOfACandidateDoesNotHideTheFailureThatIsAttachedToIt() throws IOException {
    String candidate = candidate();
    runner().run("verify", candidate, "--only=job7", "--attach").expect(1);
    String tagged = registry.address() + "/" + name + ":latest";
    EngineRig.podman().cli("pull", "--tls-verify=false", tagged);

    assertThat(runner().run("publish", tagged, release()).expect(1).stderr())
        .contains("job7 failed");

    RegistryRig down = RegistryRig.plain();
    down.close();
    String unreachable = down.address() + "/" + name;
    EngineRig.podman().cli("tag", tagged, unreachable);
    assertThat(runner().run("publish", unreachable, release()).expect(3).stderr())
        .contains("A failure may be attached");
  }

  @Test
  void theSbomIsValidAgreesWithSyftAndIsCopiedThroughADirectory() throws IOException {
    Ingot runner = runner();
    Path file = directory.resolve("sbom.json");
    runner.run("verify", candidate(), "--on=host", "--sbom=" + file).expect(0);
    JsonNode components = Json.MAPPER.readTree(file.toFile()).path("components");

    assertThat(new JsonParser().validate(file.toFile(), Version.VERSION_16)).isEmpty();
    JsonNode syft =
        Json.MAPPER.readTree(
            tool(
                "syft",
                "scan",
                "registry:" + built,
                "--quiet",
                "--output=cyclonedx-json",
                "--override-default-catalogers=dpkg-db-cataloger,python-installed-package-cataloger"));
    assertThat(packageUrls(components, "pkg:(deb|pypi)/.*"))
        .hasSizeGreaterThan(80)
        .isEqualTo(packageUrls(syft.path("components"), "pkg:.*"));
    assertThat(packageUrls(components, "pkg:(conda|generic)/.*"))
        .containsExactly("pkg:conda/conda@24.1.2", "pkg:generic/habana_labs@6.1.0-9");
    assertThat(components)
        .filteredOn(it -> it.path("name").asText().equals("bash"))
        .singleElement()
        .asString()
        .contains("\"id\":\"GPL-3.0-or-later\"");

    runner.run("publish", built, "oci:" + directory.resolve("disk")).expect(0);
    String published =
        job().run("publish", "oci:" + directory.resolve("disk"), release()).reference();
    tool(
        "oras",
        "pull",
        "--plain-http",
        "--output=" + directory,
        attached(published, Sbom.TYPE).get(0));
    assertThat(directory.resolve("sbom.cdx.json")).hasSameTextualContentAs(file);
  }

  @Test
  void whatCannotBeAttachedOrSignedIsRefusedBeforeAnyCheckRuns() throws IOException {
    assertThat(runner().run("verify", built, "--sign=" + key("ours.key")).expect(2).stderr())
        .contains("--sign needs --attach");
    assertThat(runner().run("verify", EngineRig.podman().debian(), "--attach").expect(2).stderr())
        .contains("only in the engine");
    Ingot.Result locked =
        runner()
            .with("COSIGN_PASSWORD", "wrong")
            .run("verify", built, "--attach", "--sign=" + key("ours.key"));
    assertThat(locked.expect(2).stderr()).contains("COSIGN_PASSWORD");
    assertThat(locked.stdout()).isEmpty();
  }

  /** The image in a repository of this test's own. */
  private String candidate() {
    tool("crane", "copy", built, registry.address() + "/" + name + ":latest");
    return registry.address() + "/" + name + "@" + digestOf(built);
  }

  private String release() {
    return registry.address() + "/" + name + "-release";
  }

  /** A machine with no state and no engine. */
  private Ingot job() throws IOException {
    return Ingot.in(Files.createDirectory(directory.resolve("job" + jobs++)))
        .with("COSIGN_PASSWORD", "secret")
        .with("KEY", Files.readString(shared.resolve("theirs.key")));
  }

  private Ingot runner() throws IOException {
    return job().on(EngineRig.podman());
  }

  private static String key(String file) {
    return shared.resolve(file).toString();
  }

  private static String digestOf(String reference) {
    return reference.substring(reference.indexOf('@') + 1);
  }

  private static List<String> attached(String image, String type) {
    String json =
        tool("oras", "discover", "--plain-http", "--format=json", "--artifact-type=" + type, image);
    return Pattern.compile("\"reference\": \"(.*)\"")
        .matcher(json)
        .results()
        .map(it -> it.group(1))
        .filter(it -> !it.equals(image))
        .toList();
  }

  private static Set<String> packageUrls(JsonNode components, String kind) {
    return components.findValuesAsText("purl").stream()
        .filter(url -> url.matches(kind))
        .map(url -> url.replaceFirst("\\?.*", "").replace("%3A", ":").replace("%2B", "+"))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String tool(String... arguments) {
    return attempt(arguments).orFail("run " + String.join(" ", arguments));
  }

  private static Processes.Result attempt(String... arguments) {
    Map<String, String> variables =
        Map.of(
            "COSIGN_PASSWORD",
            "secret",
            "SYFT_CHECK_FOR_APP_UPDATE",
            "false",
            "SYFT_REGISTRY_INSECURE_USE_HTTP",
            "true",
            "HOME",
            shared.toString());
    return Shell.run(Command.of(arguments).withVariables(variables));
  }
}
