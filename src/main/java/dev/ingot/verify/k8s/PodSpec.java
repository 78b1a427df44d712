package dev.ingot.verify.k8s;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Json;
import dev.ingot.system.Text;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.verify.Verification;
import dev.ingot.verify.fleet.Fleet;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The pod for one node. Its containers only sleep, so that a session can connect to each. */
record PodSpec(Verification verification, KubeNode node, String nodeImage) {
  private static final String HOST_ROOT = "/host";

  /** What a container is for. The image's containers never get privileges. */
  enum Role {
    /** The image, with no card or mount. */
    IMAGE,
    /** The same as root, for a check that must see every file. */
    ROOT,
    /** The image, with the cards and the mounts. */
    HARDWARE,
    /** The node's own programs, as root. Nothing of the image runs here. */
    MACHINE;

    /** Where the image's part of a check runs. */
    static Role of(Stage stage, Probe probe) {
      if (stage == Stage.HARDWARE) {
        return HARDWARE;
      }
      return probe.options().contains(Probe.Option.AS_ROOT) ? ROOT : IMAGE;
    }

    /** Starts its shell, and ends the container when that loses its connection. */
    List<String> shell() {
      return List.of(
          "/bin/sh",
          "-c",
          (this == MACHINE ? "chroot " + HOST_ROOT + " " : "") + "/bin/sh -s; kill 1");
    }
  }

  Set<Role> roles() {
    Set<Role> roles = EnumSet.noneOf(Role.class);
    if (verification.containerImage().isPresent()) {
      roles.add(Role.IMAGE);
      verification
          .selected()
          .forEach(check -> roles.add(Role.of(check.stage(), check.check().probe())));
    }
    if (verification.sudo()) {
      roles.add(Role.MACHINE);
    }
    return roles;
  }

  ObjectNode manifest(String name) {
    ObjectNode pod = Json.MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "Pod");
    ObjectNode metadata = pod.putObject("metadata").put("name", name);
    metadata.putObject("labels").put("app.kubernetes.io/managed-by", "ingot");
    ObjectNode spec =
        pod.putObject("spec")
            .put("restartPolicy", "Never")
            .put("activeDeadlineSeconds", lifetime().toSeconds())
            .put("terminationGracePeriodSeconds", 1)
            .put("automountServiceAccountToken", false)
            .put("enableServiceLinks", false);
    // With nodeName it would bypass the scheduler, and so cordons and taints.
    spec.withObject("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution")
        .putArray("nodeSelectorTerms")
        .addObject()
        .putArray("matchFields")
        .addObject()
        .put("key", "metadata.name")
        .put("operator", "In")
        .putArray("values")
        .add(node.name());
    // Clusters keep other work off nodes with cards by a taint that has the resource's name.
    for (String resource : node.resources()) {
      spec.withArray("tolerations")
          .addObject()
          .put("key", resource)
          .put("operator", "Exists")
          .put("effect", "NoSchedule");
    }
    Set<Role> roles = roles();
    for (Role role : roles) {
      ObjectNode container =
          spec.withArray("containers").addObject().put("name", Text.enumName(role));
      container
          .putArray("command")
          .add("/bin/sh")
          .add("-c")
          .add(
              "trap 'exit 0' TERM; PATH=/usr/bin:/bin:$PATH; sleep %d & wait"
                  .formatted(lifetime().toSeconds()));
      if (role == Role.MACHINE) {
        container
            .put("image", nodeImage)
            .putObject("securityContext")
            .put("privileged", true)
            .put("runAsUser", 0);
        mount(spec, container, "/", HOST_ROOT, false);
      } else {
        confine(container, role, verification.requireImage("k8s://").inRegistry());
      }
      if (role == Role.HARDWARE) {
        for (HardwareInputs.Mount mount : verification.inputs().mounts()) {
          mount(spec, container, mount.source(), mount.destination(), mount.readOnly());
        }
        // The default of 64 MB is too little for the collectives of several cards.
        volume(spec, container, "/dev/shm", false).putObject("emptyDir").put("medium", "Memory");
      }
      if (role == (roles.contains(Role.HARDWARE) ? Role.HARDWARE : Role.MACHINE)) {
        verification
            .cards()
            .forEach(
                (vendor, count) ->
                    container
                        .withObject("/resources/limits")
                        .put(node.resource(vendor), count.toString()));
      }
    }
    return pod;
  }

  /** Longer than any run, for a pod whose Ingot was killed before it could connect. */
  private Duration lifetime() {
    return verification
        .selected()
        .map(check -> check.timeout().multipliedBy(2).plus(check.waitLimit()))
        .reduce(Fleet.PULL_TIMEOUT, Duration::plus);
  }

  private static void confine(ObjectNode container, Role role, StoredImage image) {
    ObjectNode security =
        container
            .put("image", image.reference().toString())
            .putObject("securityContext")
            .put("allowPrivilegeEscalation", false);
    security.putObject("seccompProfile").put("type", "RuntimeDefault");
    // Root keeps an engine's usual capabilities, or a healthy image would fail for lack of them.
    if (role == Role.ROOT) {
      security.put("runAsUser", 0);
    } else if (image.config().user().matches("[1-9][0-9]*(:.*)?")) {
      security.put("runAsNonRoot", true).putObject("capabilities").putArray("drop").add("ALL");
    }
  }

  private static void mount(
      ObjectNode spec, ObjectNode container, String source, String path, boolean readOnly) {
    // With no type the runtime would create the directory, and a check would then find a mount.
    volume(spec, container, path, readOnly)
        .putObject("hostPath")
        .put("path", source)
        .put("type", "Directory");
  }

  private static ObjectNode volume(
      ObjectNode spec, ObjectNode container, String path, boolean readOnly) {
    String name = "volume-" + spec.path("volumes").size();
    container
        .withArray("volumeMounts")
        .addObject()
        .put("name", name)
        .put("mountPath", path)
        .put("readOnly", readOnly);
    return spec.withArray("volumes").addObject().put("name", name);
  }
}
