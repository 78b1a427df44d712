package dev.ingot.verify.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Processes;
import dev.ingot.system.Text;
import dev.ingot.verify.fleet.PodOptions;
import dev.ingot.yaml.Spelling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Merges {@code --pod-patch} into a pod, by kubectl's own strategic merge. It may adapt the pod to
 * a cluster, but not change what is verified.
 */
record PodPatch(Invocation invocation, PodOptions.Patch patch) {

  /** A session ends by killing process 1, which must be its own container's. */
  private static final List<String> FIXED_IN_POD =
      List.of(
          "/kind",
          "/metadata/name",
          "/metadata/namespace",
          "/spec/nodeName",
          "/spec/hostPID",
          "/spec/shareProcessNamespace",
          "/spec/securityContext/runAsUser",
          "/spec/securityContext/runAsGroup");

  private static final List<String> FIXED_IN_EVERY_CONTAINER =
      List.of(
          "/image",
          "/command",
          "/args",
          "/workingDir",
          "/lifecycle",
          "/securityContext/runAsUser",
          "/securityContext/runAsGroup");

  /** The image's own checks must see the image alone. */
  private static final List<String> FIXED_WITHOUT_HARDWARE =
      List.of("/env", "/envFrom", "/volumeMounts", "/securityContext");

  /** Fails once for what would fail on every node. */
  void validate() {
    ObjectNode pod = Json.MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "Pod");
    pod.putObject("metadata").put("name", "ingot");
    for (PodSpec.Role role : PodSpec.Role.values()) {
      pod.withArray("/spec/containers").addObject().put("name", Text.enumName(role));
    }
    if (applyTo(pod).equals(pod)) {
      throw failure(
          "it changes nothing. Start it as a pod starts, with \"spec:\" or \"metadata:\"");
    }
  }

  ObjectNode applyTo(ObjectNode pod) {
    ObjectNode merged = merge(pod);
    requireSame(FIXED_IN_POD, pod, merged, "the pod");
    for (JsonNode volume : pod.at("/spec/volumes")) {
      if (merged.at("/spec/volumes").valueStream().noneMatch(volume::equals)) {
        throw failure("it may not change Ingot's own " + volume.path("name").asText());
      }
    }
    Map<String, JsonNode> patched = new HashMap<>();
    merged.at("/spec/containers").forEach(it -> patched.put(it.path("name").asText(), it));
    List<String> roles = Stream.of(PodSpec.Role.values()).map(Text::enumName).toList();
    for (String name : patched.keySet()) {
      if (!roles.contains(name)) {
        throw failure(Spelling.unknown("container", name, roles));
      }
    }
    // A patch may name all containers, though a run has only those that its checks need.
    ArrayNode containers = merged.withObject("/spec").putArray("containers");
    for (JsonNode ours : pod.at("/spec/containers")) {
      String name = ours.path("name").asText();
      JsonNode theirs = patched.getOrDefault(name, ours);
      requireSame(FIXED_IN_EVERY_CONTAINER, ours, theirs, "the container " + name);
      if (!name.equals(Text.enumName(PodSpec.Role.HARDWARE))) {
        requireSame(FIXED_WITHOUT_HARDWARE, ours, theirs, "the container " + name);
      }
      containers.add(theirs);
    }
    // kubectl replaces this list, where a user means to add to it.
    for (JsonNode toleration : pod.at("/spec/tolerations")) {
      if (merged.at("/spec/tolerations").valueStream().noneMatch(toleration::equals)) {
        merged.withArray("/spec/tolerations").add(toleration);
      }
    }
    return merged;
  }

  private ObjectNode merge(ObjectNode pod) {
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory()) {
      Path file = Files.writeString(scratch.value().resolve("patch"), patch.text());
      byte[] json = pod.toString().getBytes(UTF_8);
      Processes.Result result =
          invocation
              .processes()
              .run(
                  Command.of("kubectl", "patch", "--local", "--filename=-", "--output=json")
                      .with("--type=strategic", "--patch-file=" + file)
                      .withInput(() -> new ByteArrayInputStream(json)));
      if (result.succeeded() && Kubectl.json(result.stdout()) instanceof ObjectNode merged) {
        return merged;
      }
      // kubectl quotes the patch, which may contain secrets.
      throw failure(
          Text.shorten(
                  Text.oneLine(
                      result.stderr().replaceAll("(?s)unable to parse \".*\": |map\\[.*]", "")),
                  300)
              .replaceFirst("^error: ", ""));
    } catch (IOException e) {
      throw Failure.io("pass " + patch.file() + " to kubectl", e);
    }
  }

  private void requireSame(List<String> fields, JsonNode ours, JsonNode theirs, String owner) {
    for (String field : fields) {
      if (!ours.at(field).equals(theirs.at(field))) {
        throw failure(
            "it may not set %s of %s, as that would change what is verified"
                .formatted(field.substring(1).replace('/', '.'), owner));
      }
    }
  }

  private Failure failure(String reason) {
    return Failure.input("--pod-patch %s: %s".formatted(patch.file(), reason));
  }
}
