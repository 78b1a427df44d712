package dev.ingot.verify.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Processes;
import dev.ingot.system.Text;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.fleet.Session;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** Starts one pod, and connects to its containers. It is deleted with its scope, or on a signal. */
final class Pod {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(400);
  private static final Duration MAX_PAUSE = Duration.ofSeconds(5);
  private static final Set<String> STARTING = Set.of("", "ContainerCreating", "PodInitializing");

  private static final Set<String> STUCK = Set.of("FailedMount", "FailedCreatePodSandBox");

  private final String name = "ingot-" + UUID.randomUUID();
  private final Fleet fleet;
  private final Kubectl kubectl;
  private final Cleanup scope;
  private volatile boolean exists;

  Pod(Fleet fleet, Kubectl kubectl, Cleanup scope) {
    this.fleet = fleet;
    this.kubectl = kubectl;
    this.scope = scope;
  }

  /** Creates it, and waits until it runs. A busy node has until {@code deadline} to accept it. */
  void start(PodSpec spec, Instant deadline) {
    Cleanup.Task removal = fleet.invocation().cleanup().defer(this::delete);
    scope.defer(removal::close);
    Optional<PodPatch> patch = fleet.pods().patch().map(it -> new PodPatch(fleet.invocation(), it));
    ObjectNode own = spec.manifest(name);
    JsonNode manifest = patch.map(it -> it.applyTo(own)).orElse(own);
    // Without validation, the server would drop a misspelt key of the patch.
    Command create = kubectl.command("create", "--validate=" + patch.isPresent(), "--filename=-");
    byte[] json = manifest.toString().getBytes(UTF_8);
    kubectl.run(create.withInput(() -> new ByteArrayInputStream(json)), "create a pod");
    exists = true;
    Instant created = Instant.now();
    for (Duration pause = FIRST_PAUSE;
        ;
        pause = Collections.min(List.of(pause.multipliedBy(3).dividedBy(2), MAX_PAUSE))) {
      LockSupport.parkNanos(pause.toNanos());
      JsonNode pod =
          Kubectl.json(
              kubectl.run(kubectl.command("get", "pod", name, "--output=json"), "get the pod"));
      if (isRunning(pod, Duration.between(created, Instant.now()), deadline)) {
        requireSameImages(manifest, pod);
        if (!pod.at("/spec/nodeName").asText().equals(spec.node().name())) {
          throw Failure.environment(
              "the cluster ran the pod on another node. Set no node affinity in --pod-patch");
        }
        return;
      }
    }
  }

  Session connect(PodSpec.Role role) {
    Command exec =
        kubectl
            .command("exec", "--stdin", name, "--container=" + Text.enumName(role), "--")
            .with(role.shell());
    return fleet.connect(
        exec, Collections.max(List.of(fleet.startTimeout(), Duration.ofMinutes(1))), scope);
  }

  /** Returns false while the pod may still start, and throws once it cannot. */
  private boolean isRunning(JsonNode pod, Duration age, Instant deadline) {
    JsonNode status = pod.path("status");
    List<JsonNode> states = status.path("containerStatuses").findValues("state");
    for (JsonNode state : states) {
      if (state.has("terminated")) {
        throw failure("its container ended at once", state.path("terminated"));
      }
      String reason = state.at("/waiting/reason").asText();
      if (!STARTING.contains(reason)) {
        throw failure(
            reason.contains("Image") ? "the pod cannot pull its image" : "the pod cannot start",
            state.path("waiting"));
      }
    }
    if (status.path("phase").asText().equals("Failed")) {
      throw failure("the node refused the pod", status);
    }
    if (!states.isEmpty() && states.stream().allMatch(state -> state.has("running"))) {
      return true;
    }
    for (JsonNode condition : status.path("conditions")) {
      if (condition.path("reason").asText().equals("Unschedulable")
          && Instant.now().isAfter(deadline)) {
        Failure refusal = failure("the pod cannot be scheduled", condition);
        throw refusal.getMessage().contains("untolerated taint")
            ? Failure.environment(refusal.getMessage() + "\nAdd a toleration with --pod-patch.")
            : refusal;
      }
    }
    if (age.compareTo(fleet.startTimeout()) > 0) {
      failOnWarningEvent();
      // A kubelet reports nothing more about a pod until it has pulled the image.
      if (age.compareTo(states.isEmpty() ? fleet.startTimeout().plusMinutes(1) : Fleet.PULL_TIMEOUT)
          > 0) {
        throw Failure.environment("the pod did not start within %d s".formatted(age.toSeconds()));
      }
    }
    return false;
  }

  /**
   * A mount or a network that failed shows only in the events. A later event means that it works.
   */
  private void failOnWarningEvent() {
    Command events =
        kubectl.command(
            "get", "events", "--output=json", "--field-selector=involvedObject.name=" + name);
    Optional<JsonNode> latest =
        Kubectl.json(kubectl.processes().run(events).stdout())
            .path("items")
            .valueStream()
            // Times are in whole seconds. The server numbers its writes, including repeats of an
            // event.
            .max(
                Comparator.comparing((JsonNode event) -> event.path("lastTimestamp").asText(""))
                    .thenComparingLong(event -> event.at("/metadata/resourceVersion").asLong()));
    if (latest.isPresent() && STUCK.contains(latest.get().path("reason").asText())) {
      throw failure("the pod cannot start", latest.get());
    }
  }

  /** An admission webhook may point an image at a mirror, but must not change its digest. */
  private static void requireSameImages(JsonNode asked, JsonNode got) {
    for (JsonNode container : asked.at("/spec/containers")) {
      String digest = container.path("image").asText().replaceFirst("^[^@]*", "");
      if (got.at("/spec/containers")
          .valueStream()
          .noneMatch(
              each ->
                  each.path("name").equals(container.path("name"))
                      && each.path("image").asText().endsWith(digest))) {
        throw Failure.environment("the cluster replaced the pod's image with another");
      }
    }
  }

  private static Failure failure(String what, JsonNode why) {
    // What follows "preemption:" is the same for every pod.
    String message =
        why.path("message")
            .asText()
            .replaceFirst("(?s) (no new claims to deallocate, )?preemption: .*", "");
    return Failure.environment(
        Text.oneLine("%s (%s): %s".formatted(what, why.path("reason").asText(), message)));
  }

  /** Forced, or it would linger on a node that has stopped answering. It has no state to lose. */
  private void delete() {
    Processes.Result result =
        kubectl
            .processes()
            .run(
                kubectl.command(
                    "delete", "pod", name, "--ignore-not-found", "--force", "--wait=false"));
    // A user who may not create a pod may not delete it either, and has already seen that error.
    if (exists || !result.stderr().contains("Forbidden")) {
      result.orFail("delete the pod " + name);
    }
  }
}
