package dev.ingot.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Digest;
import dev.ingot.oci.registry.FaultyProxy;
import dev.ingot.oci.registry.HostedRegistry;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import dev.ingot.system.Json;
import dev.ingot.system.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The scripts of the example pipelines, each job in a checkout and a home of its own. */
@Tag("slow")
class PipelinesIT {

  private static final Path EXAMPLES = Path.of("examples/ci").toAbsolutePath();
  private static final Pattern EXPRESSION = Pattern.compile("\\$\\{\\{ (.*?) }}");

  @TempDir private static Path shared;
  private static RegistryRig registry;
  private static Path archive;

  @TempDir private Path directory;
  private final Map<String, String> settings = new HashMap<>();

  @BeforeAll
  static void start() throws IOException {
    Tools.require("actionlint", "cosign", "curl", "git", "jq");
    registry = RegistryRig.secured();
    archive = shared.resolve("ingot-1.tar.gz");
    Fixtures.script(
        shared.resolve("ingot-1/bin/ingot"), "exec '%s' \"$@\"".formatted(Ingot.LAUNCHER));
    Shell.output("tar", "-czf", archive.toString(), "-C", shared.toString(), "ingot-1");
    Shell.output(
        "env",
        "COSIGN_PASSWORD=secret",
        "cosign",
        "generate-key-pair",
        "--output-key-prefix=" + shared.resolve("k"));
  }

  @AfterAll
  static void stop() {
    if (registry != null) {
      registry.close();
    }
  }

  @BeforeEach
  void configure() throws IOException {
    settings.putAll(EngineRig.podman().environment());
    settings.put("SSL_CERT_FILE", registry.caFile().toString());
    settings.put("INGOT_URL", archive.toUri().toString());
    settings.put("INGOT_SHA256", Digest.of(Files.readAllBytes(archive)).hex());
  }

  @Test
  void theWorkflowPassesActionlint() throws IOException {
    Path checkout = checkout();
    Shell.output("git", "init", "--quiet", checkout.toString());

    Processes.Result result = Shell.run(Command.of("env", "-C", checkout.toString(), "actionlint"));

    assertThat(result.succeeded()).as(result.stdout() + result.stderr()).isTrue();
  }

  @Test
  void theWorkflowReleasesASignedImageWithSummariesAndAnnotations() throws IOException {
    String key = Files.readString(shared.resolve("k.key"));
    Map<String, String> context = new HashMap<>();
    context.putAll(Map.of("github.actor", RegistryRig.USER, "github.token", RegistryRig.PASSWORD));
    context.putAll(Map.of("secrets.RESULTS_KEY", key, "secrets.RESULTS_KEY_PASSWORD", "secret"));
    context.putAll(Map.of("secrets.RELEASE_KEY", key, "secrets.RELEASE_KEY_PASSWORD", "secret"));
    context.put("vars.RESULTS_PUBLIC_KEY", Files.readString(shared.resolve("k.pub")));
    settings.putAll(Map.of("PROFILE", "image.yaml", "REPOSITORY", registry.address() + "/github"));

    assertThat(githubJob("build", context)).contains("| PASS | shell |");
    JsonNode row = Json.MAPPER.readTree(context.get("needs.build.outputs.rows")).get(0);
    context.put(
        "join(matrix.checks, ',')", row.path("checks").toString().replaceAll("[\\[\\]\"]", ""));

    assertThat(githubJob("hardware", context))
        .contains("| PASS | card |")
        .containsPattern("(?m)^::warning title=advice::On .*100%25");
    assertThat(githubJob("publish", context))
        .contains("Published `" + registry.address() + "/github@sha256:");
  }

  /** Docker pulls the image itself, so it needs the login too. */
  @Test
  void theGitlabPipelineAndItsChildReleaseWithDocker() throws IOException {
    settings.putAll(EngineRig.docker().environment());
    try (RegistryRig storage = RegistryRig.plain();
        FaultyProxy gitlab = HostedRegistry.GITLAB.inFrontOf(storage.address())) {
      runGitlabPipeline(gitlab.address() + "/gitlab");
    }
  }

  private void runGitlabPipeline(String repository) throws IOException {
    settings.putAll(Map.of("PROFILE", "image.yaml", "CI_REGISTRY_IMAGE", repository));
    settings.putAll(Map.of("CI_REGISTRY_USER", "me", "CI_REGISTRY_PASSWORD", "pw"));
    JsonNode pipeline = yaml(EXAMPLES.resolve("gitlab/gitlab-ci.yml"));
    JsonNode verify = yaml(EXAMPLES.resolve("gitlab/ingot-jobs.yml")).path(".verify");

    Path built = checkout();
    gitlabJob(built, pipeline.path("build"), Map.of());
    JsonNode child = yaml(built.resolve("verify.yml"));
    assertThat(child.fieldNames())
        .toIterable()
        .containsExactly("include", "variables", "content", "any-0");
    for (String name : List.of("content", "any-0")) {
      Map<String, String> variables = texts(child.path("variables"));
      variables.putAll(texts(child.path(name).path("variables")));
      Path checkout = checkout();
      gitlabJob(checkout, verify, variables);
      assertThat(checkout.resolve("report.xml")).content().contains("<testcase");
    }
    Path last = checkout();
    Files.copy(built.resolve("candidate.txt"), last.resolve("candidate.txt"));

    assertThat(gitlabJob(last, pipeline.path("publish"), Map.of()))
        .startsWith(repository + "@sha256:");
  }

  @Test
  void anArchiveWithAnotherChecksumIsNotInstalled() {
    settings.put("INGOT_SHA256", "0".repeat(64));

    assertThat(bash(directory, "sh " + EXAMPLES + "/setup-ingot.sh here", Map.of()).stdout())
        .contains("FAILED");
    assertThat(directory.resolve("here/bin")).doesNotExist();
  }

  /** Runs a job's scripts as a runner would, and returns their output and the job's summary. */
  private String githubJob(String name, Map<String, String> context) throws IOException {
    Path checkout = checkout();
    Map<String, String> variables = new HashMap<>(Map.of("RUNNER_TEMP", checkout.toString()));
    for (String file :
        List.of("GITHUB_PATH", "GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")) {
      variables.put(file, Files.createFile(checkout.resolve(file)).toString());
    }
    List<JsonNode> steps = new ArrayList<>();
    yaml(EXAMPLES.resolve("github/action/action.yml")).at("/runs/steps").forEach(steps::add);
    yaml(EXAMPLES.resolve("github/ingot.yml")).at("/jobs/" + name + "/steps").forEach(steps::add);
    StringBuilder output = new StringBuilder();
    for (JsonNode step : steps.stream().filter(it -> it.has("run")).toList()) {
      Map<String, String> own = texts(step.path("env"));
      own.replaceAll(
          (key, value) ->
              EXPRESSION
                  .matcher(value)
                  .replaceAll(it -> Matcher.quoteReplacement(context.get(it.group(1)))));
      own.putAll(variables);
      output.append(bash(checkout, step.path("run").asText(), own).orFail("run " + step));
      variables.putAll(pairs(checkout.resolve("GITHUB_ENV")));
      variables.put(
          "PATH",
          Files.readString(checkout.resolve("GITHUB_PATH")).strip() + ":" + System.getenv("PATH"));
      pairs(checkout.resolve("GITHUB_OUTPUT"))
          .forEach(
              (key, value) ->
                  Stream.of("steps.", "needs.")
                      .forEach(scope -> context.put(scope + name + ".outputs." + key, value)));
    }
    return output + Files.readString(checkout.resolve("GITHUB_STEP_SUMMARY"));
  }

  private String gitlabJob(Path checkout, JsonNode job, Map<String, String> variables)
      throws IOException {
    List<String> lines = new ArrayList<>();
    yaml(EXAMPLES.resolve("gitlab/ingot-jobs.yml"))
        .at("/.ingot/before_script")
        .forEach(line -> lines.add(line.asText()));
    job.path("script").forEach(line -> lines.add(line.asText()));
    return bash(checkout, String.join("\n", lines), variables).orFail("run " + lines);
  }

  private Processes.Result bash(Path checkout, String script, Map<String, String> variables) {
    return Shell.run(
        Command.of("env", "-C", checkout.toString(), "bash", "-ec", script)
            .withVariables(settings)
            .withVariables(variables)
            .withVariables(Map.of("INGOT_HOME", checkout.resolve("home").toString())));
  }

  /** A user's repository, with the examples copied as their first lines say. */
  private Path checkout() throws IOException {
    Path checkout = Files.createTempDirectory(directory, "job");
    String copy =
        """
        mkdir -p ci .github/workflows .github/actions
        cp "$FROM"/setup-ingot.sh "$FROM"/github/report.sh ci/
        cp "$FROM"/github/ingot.yml .github/workflows/
        cp -r "$FROM"/github/action .github/actions/ingot
        """;
    bash(checkout, copy, Map.of("FROM", EXAMPLES.toString())).orFail("copy the examples");
    Files.writeString(
        checkout.resolve("image.yaml"),
        """
        version: 1
        name: pipeline
        base: {from: '%s'}
        publish: {require: hardware}
        checks:
          shell: {type: command, run: "true"}
          card: {type: command, run: "true", stage: hardware}
          advice: {type: command, run: "echo 100%% hot >&2; false", stage: hardware, level: warn}
        """
            .formatted(Bases.debian()));
    return checkout;
  }

  private static JsonNode yaml(Path file) throws IOException {
    Object document = new Yaml().load(Files.readString(file));
    return Json.MAPPER.valueToTree(document);
  }

  private static Map<String, String> texts(JsonNode mapping) {
    Map<String, String> texts = new HashMap<>();
    mapping.fieldNames().forEachRemaining(name -> texts.put(name, mapping.path(name).asText()));
    return texts;
  }

  private static Map<String, String> pairs(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }
}
