package dev.ingot.publish.diff;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.oci.ImageConfig;
import dev.ingot.publish.sbom.Sbom;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is compared of one image. Each map gives a version or a value, by name. */
record Contents(
    Map<String, String> kernel,
    Map<String, String> modules,
    Map<String, String> packages,
    Map<String, String> configuration,
    Map<String, JsonNode> checks) {

  private static final Pattern MODULE_PATH = Pattern.compile(".*/lib/modules/([^/]+)/.*");

  /** Labels that say how the image was made, and that other sections cover. */
  private static final Pattern BOOKKEEPING =
      Pattern.compile("dev\\.ingot\\..*|io\\.buildah\\.version");

  static Contents of(ImageConfig config, Sbom sbom) {
    Contents contents =
        new Contents(
            new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    parse(sbom.json(), "the SBOM").path("components").forEach(contents::addComponent);
    contents.addSettings(config);
    Optional.ofNullable(config.labels().get(ChecksLabel.NAME))
        .ifPresent(label -> contents.addChecks(parse(label, "the label " + ChecksLabel.NAME)));
    return contents;
  }

  /** A check that both have is compared key by key. */
  List<Difference.Change> checkChangesTo(Contents after) {
    return Difference.Change.between(checksBeside(after), after.checksBeside(this));
  }

  private Map<String, String> checksBeside(Contents other) {
    Map<String, String> values = new HashMap<>();
    checks.forEach(
        (id, check) -> {
          if (other.checks.containsKey(id)) {
            check
                .properties()
                .forEach(key -> values.put(id + ": " + key.getKey(), text(key.getValue())));
          } else {
            values.put(id, text(check));
          }
        });
    return values;
  }

  private void addComponent(JsonNode component) {
    String name = component.path("name").asText();
    String version = component.path("version").asText("");
    if (!component.path("type").asText().equals("device-driver")) {
      String ecosystem =
          component
              .path("purl")
              .asText()
              .replaceFirst("^pkg:(\\w+)/.*", "$1")
              .replace("pypi", "pip");
      // One name may be installed several times, such as in two Python environments.
      packages.merge(
          ecosystem.isEmpty() ? name : "%s (%s)".formatted(name, ecosystem),
          version,
          (first, next) -> first + ", " + next);
      return;
    }
    Matcher path = MODULE_PATH.matcher(component.at("/properties/0/value").asText());
    if (path.matches()) {
      add(kernel, "version", path.group(1));
    }
    // A kernel has thousands of its own, which state no version or the kernel's.
    boolean hasOwnVersion =
        !version.isEmpty() && !(path.matches() && version.equals(path.group(1)));
    add(modules, name, hasOwnVersion ? version : "no version of its own");
  }

  private static void add(Map<String, String> section, String name, String version) {
    section.merge(
        name,
        version,
        (first, next) ->
            List.of(first.split(", ", -1)).contains(next) ? first : first + ", " + next);
  }

  private void addSettings(ImageConfig config) {
    configuration.put("platform", config.platform().toString());
    config.env().forEach((name, value) -> configuration.put("env " + name, value));
    config.labels().entrySet().stream()
        .filter(label -> !BOOKKEEPING.matcher(label.getKey()).matches())
        .forEach(label -> configuration.put("label " + label.getKey(), label.getValue()));
    JsonNode settings = config.json().path("config");
    for (String field :
        List.of(
            "User",
            "WorkingDir",
            "Entrypoint",
            "Cmd",
            "ExposedPorts",
            "Volumes",
            "StopSignal",
            "Healthcheck")) {
      String value = text(settings.path(field));
      if (!value.isEmpty()) {
        configuration.put(field, value);
      }
    }
  }

  private void addChecks(JsonNode label) {
    label
        .path("checks")
        .properties()
        .forEach(check -> checks.put(check.getKey(), check.getValue()));
    label.properties().stream()
        .filter(key -> !Set.of("version", "checks").contains(key.getKey()))
        .forEach(key -> configuration.put(key.getKey(), text(key.getValue())));
  }

  private static String text(JsonNode value) {
    return value.isContainerNode() && !value.isEmpty() ? value.toString() : value.asText("");
  }

  private static JsonNode parse(String json, String what) {
    try {
      return Json.MAPPER.readTree(json);
    } catch (JsonProcessingException e) {
      throw Failure.environment("cannot read " + what + ": it is not valid JSON");
    }
  }
}
