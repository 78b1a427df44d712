package dev.ingot.verify.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Await;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Tools;
import dev.ingot.verify.fleet.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two real kubelets, of which n2 has lost its card. Ingot has only the shipped role. */
@Tag("slow")
class KubernetesIT {
  private static Lab lab;
  private static Cluster cluster;
  private static String configuration;

  @TempDir Path directory;
  private Ingot ingot;

  @BeforeAll
  static void startCluster() {
    Tools.require(
        "etcd", "kube-apiserver", "kube-scheduler", "kubelet", "kubectl", "containerd", "ctr");
    lab = new Lab();
    cluster = new Cluster(lab);
    lab.goodMachine("n1");
    lab.machine("n2");
    Stream.of("n1", "n2").forEach(cluster::startNode);
    cluster.describeNode("n3", "unschedulable: true", "True", Cluster.RESOURCE + ": 1");
    cluster.describeNode("n4", "", "Unknown", Cluster.RESOURCE + ": 1");
    cluster.describeNode("n5", "", "True", Cluster.RESOURCE + ": 0");
    cluster.describeNode("web", "", "True", "");
    cluster.kubectl("create", "-f", Path.of("examples/k8s/rbac.yaml").toAbsolutePath().toString());
    configuration =
        cluster.configuration(
            "user.conf", cluster.kubectl("-n", "ingot", "create", "token", "ingot").strip());
    cluster.awaitNodes();
    cluster.kubectl("taint", "node", "n1", "n2", Cluster.RESOURCE + "=present:NoSchedule");
  }

  @AfterAll
  static void stopCluster() {
    lab.close();
  }

  @BeforeEach
  void newUser() {
    ingot =
        lab.ingot(directory)
            .with("KUBECONFIG", configuration)
            .with("KUBECACHEDIR", lab.path("cache").toString());
    enforce("baseline");
  }

  @AfterEach
  void noPodRemains() {
    assertThat(cluster.kubectl("get", "pods", "--all-namespaces", "--output=name")).isEmpty();
  }

  @Test
  void goodBadAndAbsentNodesEachGetTheirVerdictWithNoPrivileges() {
    Ingot.Result result = verify("k8s://ingot", "--start-timeout", "5s").expect(3);
    assertThat(Lab.verdicts(directory.resolve("r.json")))
        .as(result.stdout())
        .isEqualTo(
            Map.of(
                "n1", "pass", "n2", "fail", "n3", "error", "n4", "error", "n5", "error", "web",
                "skip"));
    assertThat(result.stdout())
        .containsSubsequence(
            "no Intel GPU on the PCI bus",
            "cordoned",
            "not ready",
            "cannot be scheduled",
            "Insufficient " + Cluster.RESOURCE,
            "only with --sudo",
            "offers no");
    assertThat(
            ingot.run("publish", lab.image(), lab.registry() + "/release:k8s").expect(1).stderr())
        .contains("no pass for kernel-log");
  }

  @Test
  void withSudoTheNodesOwnLogIsJudgedAndTheGateOpens() {
    String[] sudo = {"--sudo", "--node-image", lab.image()};
    assertThat(verify("k8s://ingot/n1", sudo).expect(3).stdout()).contains("violates PodSecurity");
    enforce("privileged");
    assertThat(verify("k8s://ingot?kubernetes.io/hostname=n1", sudo).expect(0).stdout())
        .containsPattern("PASS +kernel-log");
    assertThat(directory.resolve("r.json")).content().contains("i915 1.24.5");
    ingot.run("publish", lab.image(), lab.registry() + "/release:k8s").expect(0);
  }

  @Test
  void watchReadsTheNodesThemselves() {
    enforce("privileged");
    String fault =
        "echo '[ 70.1] NVRM: Xid (PCI:0000:9b:00): 79, GPU has fallen off the bus.' >>"
            + lab.path("n2/log");
    assertThat(ingot.run("watch", "--on", "k8s://ingot/n2", "--", "true").expect(2).stderr())
        .contains("--sudo");
    assertThat(
            ingot
                .run(
                    "watch",
                    "--on",
                    "k8s://ingot/n2",
                    "--sudo",
                    "--node-image",
                    lab.image(),
                    "--",
                    "sh",
                    "-c",
                    fault)
                .expect(3)
                .stderr())
        .containsPattern("FAIL +kernel-log");
  }

  @Test
  void aPolicySeesWhatTheImagesUserCannotAndAMountReachesHardwareChecks() {
    enforce("privileged");
    Fixtures.write(
        directory.resolve("p.yaml"),
        """
        version: 1
        name: p
        policy: {denyPaths: /root/key}
        checks:
          user: {type: command, run: id -u, stdout: "1000"}
          data: {type: file, stage: hardware, path: /data/log, contains: eth0}
        """);
    assertThat(
            verify("k8s://ingot/n1", "--profile", "p.yaml", "--mount", lab.path("n1") + ":/data:ro")
                .expect(1)
                .stdout())
        .containsPattern("FAIL +policy .*/root/key")
        .containsPattern("PASS +user")
        .containsPattern("PASS +data");
  }

  @Test
  void aPodThatCannotPullOrMountSaysWhy() {
    enforce("privileged");
    assertThat(
            verify("k8s://ingot/n1", "--mount", "/absent:/data", "--start-timeout", "1s")
                .expect(3)
                .stdout())
        .contains("FailedMount", "/absent");
    assertThat(
            verify("k8s://ingot/n[1,9]", "--sudo", "--node-image", lab.registry() + "/absent:1")
                .expect(3)
                .stdout())
        .containsSubsequence("cannot pull its image", "not found", "no such node");
  }

  @Test
  void ctrlCLeavesNoPod() {
    try (Ingot.Running run =
        ingot.start(
            "verify",
            lab.image(),
            "--on",
            "k8s://ingot/n[1,5]",
            "--only",
            "slow,devices",
            "--start-timeout",
            "10m")) {
      Await.until("the check to start", Duration.ofMinutes(3), () -> lab.slowChecks() == 1);
      assertThat(cluster.kubectl("-n", "ingot", "get", "pods")).contains("Running", "Pending");
      run.signal("INT");
      run.await().expect(130);
    }
    Await.until("the check to end", () -> lab.slowChecks() == 0);
  }

  private Ingot.Result verify(String target, String... options) {
    return ingot.run(
        Stream.concat(
                Stream.of("verify", lab.image(), "--on", target, "--report", "r.json"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  private static void enforce(String level) {
    cluster.kubectl(
        "label",
        "--overwrite",
        "namespace",
        "ingot",
        "pod-security.kubernetes.io/enforce=" + level);
  }
}
