package dev.ingot.verify.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Await;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.StandInBootc;
import dev.ingot.rig.Tools;
import dev.ingot.system.Sh;
import dev.ingot.verify.fleet.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real sshd, which acts as a different machine at each of its addresses. */
@Tag("slow")
class SshIT {
  private static final String XID =
      "[ 70.1] NVRM: Xid (PCI:0000:9b:00): 79, GPU has fallen off the bus.";
  private static Lab lab;

  @TempDir Path directory;
  private Ingot ingot;

  @BeforeAll
  static void startFleet() {
    Tools.require("sudo");
    lab = new Lab();
    Sshd sshd = new Sshd(lab);
    Stream.of("node01", "node02", "node03").forEach(name -> sshd.host(name, ""));
    sshd.host("node04", "")
        .file("/sys/bus/pci/drivers/i915/0000:00:02.0/vbios_version", "113-D67\n")
        .file("/sys/module/i915/version", "1.23.0\n");
    lab.machine("node05");
    sshd.address("node05");
    lab.script("node05/login", "exec \"$@\"");
    sshd.host(
        "banner",
        "printf 'Welcome\\n\\033[31mingot-0 end 0\\033[0m no line feed'; echo Tip of the day >&2");
    sshd.host("hangs", "exec cat >/dev/null");
    sshd.host("floods", "exec yes");
    // Its log is clean as far as it goes.
    sshd.host("drops", "export SESSION=$PPID");
    lab.script("drops/bin/dmesg", "cat @/drops/log; kill $SESSION; sleep 5");
    sshd.host("chatty", "");
    lab.script("chatty/bin/chatter", "yes; exit 0");
    lab.write(
        "no-image.yaml",
        "version: 1\nname: no-image\nextends: fleet.yaml\nchecks: {talk: {type: command, stage: hardware, run: chatter || true}}\n");
    sshd.host("guarded", "");
    lab.script("guarded/bin/dmesg", "[ -n \"$SUDO_USER\" ] && cat @/guarded/log");
    sshd.host("hidden", "");
    sshd.host("firewalled", "");
    lab.script("firewalled/bin/chatter", "sleep 15");
    for (String name : List.of("power1", "power2")) {
      sshd.host(name, "");
      lab.script(name + "/bin/uname", "[ \"$1\" != -m ] && exec /bin/uname \"$@\"; echo ppc64le");
    }
    sshd.host("docker", "export DOCKER_HOST=" + EngineRig.docker().environment().get("DOCKER_HOST"))
        .sharedWith(EngineRig.docker());
    lab.script("docker/bin/podman", "exit 1");
    sshd.host("noengine", "");
    Stream.of("podman", "docker")
        .forEach(name -> lab.script("noengine/bin/" + name, "echo no daemon >&2; exit 1"));
    sshd.start();
  }

  @AfterAll
  static void stopFleet() {
    lab.close();
  }

  @BeforeEach
  void newUser() {
    ingot = lab.ingot(directory);
  }

  @Test
  void goodBadAndAbsentHostsEachGetTheirVerdictAndTheGateAcceptsThem() {
    String release = lab.registry() + "/release:ssh";
    ingot.run("publish", lab.image(), release).expect(1);
    Ingot.Result result =
        ingot
            .run(
                "verify",
                lab.image(),
                "--on",
                "ssh://node[01,04-06],docker,noengine",
                "--report",
                "r.json")
            .expect(3);
    assertThat(verdicts())
        .as(result.stdout())
        .isEqualTo(
            Map.of(
                "node01",
                "pass",
                "node04",
                "pass",
                "node05",
                "fail",
                "node06",
                "error",
                "docker",
                "pass",
                "noengine",
                "error"));
    assertThat(result.stdout())
        .contains(
            "no Intel GPU on the PCI bus",
            "Connection refused",
            "no daemon",
            "uses its own engine");
    assertThat(result.stdout())
        .containsSubsequence(
            "node05: fail",
            "node04: pass, but differs",
            "driver i915 1.23.0",
            "docker,node01: pass");
    assertThat(directory.resolve("r.json")).content().contains("\"firmware\": \"113-D67\"");
    assertThat(result.stderr()).contains("Checking 6 machines");
    assertThat(lab.containers()).isEmpty();
    ingot.run("publish", lab.image(), release).expect(0);
  }

  @Test
  void aFaultOfTheImageExitsOneAndClosesTheGate() {
    Ingot.Result result =
        ingot
            .with("TOKEN", "s3cret")
            .run(
                "verify",
                lab.image(),
                "--on",
                "ssh://root@node01:22",
                "--only",
                "broken,token",
                "--env",
                "TOKEN",
                "--report",
                "r.json")
            .expect(1);
    assertThat(result.stdout()).containsPattern("PASS +token").containsPattern("FAIL +broken");
    assertThat(directory.resolve("r.json")).content().doesNotContain("s3cret");
    assertThat(ingot.run("publish", lab.image(), lab.registry() + "/release:no").expect(1).stderr())
        .contains("broken failed on ssh://root@node01:22");
  }

  @Test
  void aHostThatMisbehavesDoesNotAffectTheOthers() {
    Fixtures.write(
        directory.resolve("hosts"),
        "# rack 1\r\nnode01 slots=8\r\nbanner\r\nhangs\r\nfloods\r\ndrops\r\nchatty\r\nhidden\r\nstranger\r\n");
    Ingot.Result result =
        verifyWithoutImage("--on", "ssh://^hosts", "--start-timeout", "15s").expect(3);
    assertThat(verdicts())
        .as(result.stdout())
        .isEqualTo(
            Map.of(
                "node01",
                "pass",
                "banner",
                "pass",
                "hidden",
                "pass",
                "hangs",
                "error",
                "floods",
                "error",
                "drops",
                "error",
                "chatty",
                "error",
                "stranger",
                "error"));
    assertThat(result.stdout())
        .contains(
            "no answer within 15 s",
            "its login prints more than",
            "the connection was lost",
            "printed more than the limit",
            "Host key verification failed",
            "must work with no prompt")
        .doesNotContain("\u001b");
    assertThat(lab.path("known_hosts")).content().hasLineCount(1);
  }

  @Test
  void anIndexResolvesToThePlatformOfMostHosts() {
    String index = lab.indexWith("ppc64le");

    Ingot.Result result =
        ingot
            .run("verify", index, "--on", "ssh://node[01,06],power[1-2]", "--report", "r.json")
            .expect(3);

    assertThat(verdicts())
        .as(result.stdout())
        .isEqualTo(
            Map.of("node01", "error", "node06", "error", "power1", "pass", "power2", "pass"));
    assertThat(result.stdout()).contains("and the image is for linux/ppc64le");
  }

  @Test
  void aSilentStepOutlastsAFirewallThatDropsIdleConnections() {
    assertThat(
            ingot
                .run(
                    "verify",
                    "--profile",
                    lab.path("no-image.yaml").toString(),
                    "--only",
                    "talk",
                    "--on",
                    "ssh://firewalled")
                .expect(0)
                .stdout())
        .containsPattern("PASS +talk");
  }

  @Test
  void sudoReadsWhatTheUserMayNot() {
    assertThat(verifyWithoutImage("--on", "ssh://guarded").expect(3).stdout())
        .containsPattern("ERROR +kernel-log");
    verifyWithoutImage("--on", "ssh://guarded", "--sudo").expect(0);
  }

  @Test
  void watchJudgesWhatEachHostLoggedMeanwhile() {
    Ingot.Result result =
        ingot
            .run(
                "watch",
                "--on",
                "ssh://node[01-03]",
                "--parallel",
                "1",
                "--report",
                "r.json",
                "--",
                "sh",
                "-c",
                "echo '" + XID + "' >>" + lab.path("node02/log"))
            .expect(3);
    assertThat(verdicts()).isEqualTo(Map.of("node01", "pass", "node02", "fail", "node03", "pass"));
    assertThat(result.stderr()).contains("fallen off the bus");
  }

  @Test
  void ctrlCLeavesNoRemoteContainerAndNoVerdict() {
    try (Ingot.Running run =
        ingot.start(
            "verify",
            lab.image(),
            "--on",
            "ssh://node01,docker",
            "--only",
            "slow",
            "--report",
            "r.json")) {
      Await.until("both hosts to be busy", Duration.ofMinutes(3), () -> lab.slowChecks() == 2);
      run.signal("INT");
      run.await().expect(130);
    }
    assertThat(lab.slowChecks()).isZero();
    assertThat(lab.containers()).isEmpty();
    assertThat(EngineRig.docker().containers()).isEmpty();
    assertThat(directory.resolve("r.json")).doesNotExist();
  }

  @Test
  void badInputIsRefusedBeforeAnyConnection() {
    assertThat(verifyWithoutImage("--on", "ssh://-V").expect(2).stderr())
        .contains("is not a host name");
    assertThat(verifyWithoutImage("--on", "ssh://node[00000-10000]").expect(2).stderr())
        .contains("10,000 hosts");
    assertThat(verifyWithoutImage("--on", "ssh://node01", "--parallel", "0").expect(2).stderr())
        .contains("--parallel");
    assertThat(
            ingot
                .run(
                    "verify",
                    "oci:" + lab.path("layout") + ":latest",
                    "--profile",
                    lab.path("fleet.yaml").toString(),
                    "--on",
                    "ssh://node01")
                .expect(2)
                .stderr())
        .contains("pulls its image from a registry");
  }

  private Ingot.Result verifyWithoutImage(String... options) {
    Stream<String> words =
        Stream.of(
            "verify", "--profile", lab.path("no-image.yaml").toString(), "--report", "r.json");
    return ingot.run(Stream.concat(words, Stream.of(options)).toArray(String[]::new));
  }

  private Map<String, String> verdicts() {
    return Lab.verdicts(directory.resolve("r.json"));
  }

  @Test
  void aBootcImageIsCheckedOnlyOnTheHostsThatAreBootedFromIt() {
    String digest = lab.image().replaceFirst(".*@", "");
    String other = "sha256:" + "0".repeat(64);
    lab.script("node01/bin/bootc", "echo " + Sh.quote(StandInBootc.booted(digest)));
    lab.script("node02/bin/bootc", "echo " + Sh.quote(StandInBootc.status(other, "", digest)));
    Fixtures.write(
        directory.resolve("os.yaml"),
        "version: 1\nname: os\nkind: bootc\naccelerator: {vendor: intel-gpu}\nchecks: {bootc: null, units: null}");

    Ingot.Result result =
        ingot
            .run(
                "verify",
                lab.image(),
                "--profile",
                "os.yaml",
                "--on",
                "ssh://node[01-03]",
                "--report",
                "r.json")
            .expect(3);

    assertThat(verdicts())
        .as(result.stdout())
        .isEqualTo(Map.of("node01", "pass", "node02", "error", "node03", "error"));
    assertThat(result.stdout())
        .contains("rolled back", "no bootc program", "bootc switch " + lab.image());
  }
}
