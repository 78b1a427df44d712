package dev.ingot.verify.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Await;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Tools;
import dev.ingot.verify.fleet.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void aPatchAndAResourceNameAdaptThePodToATaintAndAQuota() {
    Fixtures.write(
        directory.resolve("patch.yaml"),
        """
        spec:
          runtimeClassName: cards
          tolerations: [{key: sku, value: gpu, effect: NoSchedule}]
          containers:
            - {name: image, resources: {requests: {cpu: 10m}}}
            - {name: root, resources: {requests: {cpu: 10m}}}
            - {name: machine, resources: {requests: {cpu: 10m}}}
            - {name: hardware, resources: {requests: {cpu: 10m}}, env: [{name: TOKEN, value: s3cret}]}
        """);
    cluster.kubectl(
        "create",
        "-f",
        lab.write(
            "class.yaml",
            "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: cards}\nhandler: runc\n"));
    cluster.offer("n1", "example.com/slice");
    cluster.kubectl("taint", "node", "n1", "sku=gpu:NoSchedule");
    try {
      assertThat(verify("k8s://ingot/n1", "--start-timeout", "1s").expect(3).stdout())
          .contains("untolerated taint", "--pod-patch");
      cluster.kubectl("-n", "ingot", "create", "quota", "cpu", "--hard=requests.cpu=1");
      cluster.kubectl(
          "-n",
          "ingot",
          "patch",
          "quota",
          "cpu",
          "--subresource=status",
          "--patch={'status': {'hard': {'requests.cpu': 1}, 'used': {'requests.cpu': 0}}}"
              .replace('\'', '"'));
      assertThat(verify("k8s://ingot/n1").expect(3).stdout()).contains("must specify requests.cpu");

      verify(
              "k8s://ingot",
              "--pod-patch",
              "patch.yaml",
              "--resource",
              "example.com/slice",
              "--only",
              "token,devices")
          .expect(0);
    } finally {
      cluster.kubectl("-n", "ingot", "delete", "quota", "--all");
      cluster.kubectl("taint", "node", "n1", "sku-");
    }
    assertThat(Lab.verdicts(directory.resolve("r.json")))
        .containsEntry("n1", "pass")
        .containsEntry("n2", "skip");
    assertThat(directory.resolve("r.json"))
        .content()
        .contains("--pod-patch=sha256:", "--resource=example.com/slice");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      spec: {containers: [{name: hardware, image: other}]}                 | 2 | may not set image
      spec: {containers: [{name: image, env: [{name: A, value: b}]}]}      | 2 | may not set env
      spec: {containers: [{name: hardwear}]}                               | 2 | "hardware"
      spec: {containers: [{name: hardware, securityContext: {runAsUser: 0}}]} | 2 | may not set securityContext.runAsUser
      spec: {hostPID: true}                                                | 2 | may not set spec.hostPID
      spec: {containers: [{nmae: hardware, value: s3cret}]}                | 2 | merge key
      spec: {containers: [{name: hardware, resources: {limits: {hugepages-2Mi: 2Mi, memory: 1Gi}}}]} | 3 | Insufficient hugepages-2Mi
      spec: {nodeName: n2}                                                 | 2 | may not set spec.nodeName
      spec: [                                                              | 2 | --pod-patch patch.yaml:
      spec: {runtimeClass: nvidia}                                         | 3 | unknown field "spec.runtimeClass"
      """)
  void aPatchThatIsWrongOrWouldChangeWhatIsVerifiedIsRefused(
      String patch, int exitCode, String said) {
    Fixtures.write(directory.resolve("patch.yaml"), patch);

    Ingot.Result result =
        verify("k8s://ingot/n1", "--pod-patch", "patch.yaml", "--start-timeout", "1s")
            .expect(exitCode);

    assertThat(result.stdout() + result.stderr()).contains(said).doesNotContain("s3cret");
  }

  @Test
  void aPodThatHasRecoveredFromAFailedSandboxIsWaitedFor() {
    Fixtures.write(
        directory.resolve("patch.yaml"),
        "spec: {initContainers: [{name: slow, image: '%s', command: [sleep, '8']}]}"
            .formatted(lab.image()));
    try (Ingot.Running run =
        ingot.start(
            "verify",
            lab.image(),
            "--on",
            "k8s://ingot/n1",
            "--pod-patch",
            "patch.yaml",
            "--start-timeout",
            "2s")) {
      String[] pods = {"-n", "ingot", "get", "pods", "--output=jsonpath={.items[*].metadata.name}"};
      Await.until("the pod", () -> !cluster.kubectl(pods).isEmpty());
      String event =
          "{apiVersion: v1, kind: Event, metadata: {name: sandbox, namespace: ingot}, type: Warning, reason: FailedCreatePodSandBox, lastTimestamp: '%s', involvedObject: {kind: Pod, namespace: ingot, name: %s}}";
      cluster.kubectl(
          "create",
          "-f",
          lab.write(
              "event.yaml",
              "---\n" + event.formatted(Instant.now().minusSeconds(10), cluster.kubectl(pods))));

      run.await().expect(0);
    }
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
