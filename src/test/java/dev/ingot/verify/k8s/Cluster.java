package dev.ingot.verify.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.oci.Platform;
import dev.ingot.rig.Await;
import dev.ingot.rig.Shell;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Processes;
import dev.ingot.verify.fleet.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Kubernetes in a lab. It has no controller manager, so a node stays as it is described. */
final class Cluster {
  static final String RESOURCE = "gpu.intel.com/i915";
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  private final Lab lab;
  private final Map<String, ChildProcess> running = new LinkedHashMap<>();

  Cluster(Lab lab) {
    this.lab = lab;
    lab.write("image", lab.image());
    Path kubelet = Path.of(Shell.output("sh", "-c", "command -v kubelet").strip());
    lab.write("kubelet", kubelet.toString());
    // The version that matches the server. A cloud's SDK may have put another on PATH.
    lab.script("bin/kubectl", "exec " + kubelet.resolveSibling("kubectl") + " \"$@\"");
    lab.write("tokens.csv", "lab-admin,admin,1,system:masters\n");
    lab.run("openssl", "genrsa", "-out", "accounts.key", "2048");
    lab.start("etcd", "--data-dir=etcd", "--unsafe-no-fsync", "--log-level=error");
    Await.until("etcd", () -> lab.listens("2379"));
    lab.start(
        """
        kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=certs --token-auth-file=tokens.csv
        --service-cluster-ip-range=10.96.0.0/24 --service-account-key-file=accounts.key
        --service-account-signing-key-file=accounts.key --service-account-issuer=https://lab
        --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
        --authorization-mode=RBAC --kubelet-preferred-address-types=InternalIP --allow-privileged
        --disable-admission-plugins=ServiceAccount,TaintNodesByCondition --shutdown-send-retry-after
        """
            .split("\\s+"));
    configuration("admin.conf", "lab-admin");
    Await.until(
        "the API",
        START_LIMIT,
        () -> lab.listens("6443") && attempt("get", "--raw=/readyz").succeeded());
    lab.start(
        "kube-scheduler", "--kubeconfig=admin.conf", "--leader-elect=false", "--secure-port=0");
    lab.onClose(
        () ->
            Shell.run(
                Command.of(
                    "sh",
                    "-c",
                    "rmdir /sys/fs/cgroup/*/k8s.io/*/ /sys/fs/cgroup/*/k8s.io /sys/fs/cgroup/k8s.io")));
  }

  /** Writes a kubeconfig, and returns its path. */
  String configuration(String name, String token) {
    return lab.write(
        name,
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: lab, cluster: {server: "https://127.0.0.1:6443", certificate-authority: "@/certs/apiserver.crt"}}]
        users: [{name: lab, user: {token: "%s"}}]
        contexts: [{name: lab, context: {cluster: lab, user: lab}}]
        current-context: lab
        """
            .formatted(token));
  }

  /**
   * Starts a kubelet on a machine of the lab. In place of a device plug-in, its containers all get
   * the machine's cards.
   */
  void startNode(String name) {
    ObjectNode spec = (ObjectNode) Kubectl.json(lab.run("ctr", "oci", "spec"));
    spec.withObject("/process").remove("rlimits");
    List<String> shown = new ArrayList<>(List.of("/sys/bus", "/sys/class"));
    if (Files.exists(lab.path(name + "/machine/dev/dri"))) {
      shown.add("/dev/dri");
    }
    shown.forEach(
        path ->
            spec.withArray("mounts")
                .addObject()
                .put("type", "bind")
                .put("source", path)
                .put("destination", path)
                .putArray("options")
                .add("rbind"));
    lab.write(name + "/spec.json", spec.toString());
    ChildProcess node =
        lab.start(
            name + "/enter",
            "unshare",
            "--pid",
            "--kill-child",
            "--mount-proc",
            "sh",
            "-ec",
            Lab.resource("kube-node.sh"),
            "node",
            name,
            "192.0.2." + (running.size() + 1));
    running.put(name, node);
  }

  /** Waits for the kubelets, and has each offer one card. */
  void awaitNodes() {
    for (String name : running.keySet()) {
      ChildProcess node = running.get(name);
      Await.until(
          name,
          START_LIMIT,
          () -> !node.isAlive() || attempt("get", "node", name).stdout().contains(" Ready"));
      assertThat(node.isAlive()).as(node.stderr()).isTrue();
      addCapacity(name, RESOURCE);
    }
    running.keySet().forEach(name -> awaitAllocatable(name, RESOURCE));
  }

  /** Has a node offer one card under another name too. */
  void offer(String node, String resource) {
    addCapacity(node, resource);
    awaitAllocatable(node, resource);
  }

  private void addCapacity(String node, String resource) {
    kubectl(
        "patch",
        "node",
        node,
        "--subresource=status",
        "--patch={\"status\": {\"capacity\": {\"%s\": \"1\"}}}".formatted(resource));
  }

  private void awaitAllocatable(String node, String resource) {
    Await.until(
        node + "'s card",
        () ->
            kubectl("get", "node", node, "--output=jsonpath={.status.allocatable}")
                .contains(resource));
  }

  /** A node that no pod will start on, so it needs no kubelet. */
  void describeNode(String name, String spec, String ready, String resources) {
    String node =
        """
        apiVersion: v1
        kind: Node
        metadata: {name: %s}
        spec: {%s}
        status:
          conditions: [{type: Ready, status: "%s"}]
          nodeInfo: {architecture: %s}
          allocatable: {pods: "10", %s}
        """;
    kubectl(
        "create",
        "--validate=false",
        "-f",
        lab.write(
            name + ".yaml",
            node.formatted(name, spec, ready, Platform.current().architecture(), resources)));
  }

  /** As the administrator. */
  String kubectl(String... arguments) {
    return attempt(arguments).orFail("run kubectl " + String.join(" ", arguments));
  }

  private Processes.Result attempt(String... arguments) {
    return lab.attempt(
        Stream.concat(
                Stream.of("bin/kubectl", "--kubeconfig=admin.conf", "--cache-dir=cache"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }
}
