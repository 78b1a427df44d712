package dev.ingot.verify.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.ingot.rig.Await;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.Tools;
import dev.ingot.system.Sh;
import dev.ingot.verify.fleet.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real Slurm. Of its nodes n3 has no card, n4 is drained, n5 is down and n6 is busy. The nodes c1
 * and c2 are powered off, and a1 has no engine but Apptainer.
 */
@Tag("slow")
class SlurmIT {
  private static Lab lab;

  @TempDir Path directory;
  private Ingot ingot;

  @BeforeAll
  static void startCluster() {
    Tools.require("munged", "slurmctld", "slurmd", "srun", "apptainer");
    lab = new Lab();
    String conf = lab.write("slurm.conf", Lab.resource("slurm.conf"));
    lab.write("gres.conf", "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n");
    // A task gets the user's variables, and not those of its machine.
    lab.script(
        "prolog",
        "sed -n '/^export/s/^export //p' @/$SLURMD_NODENAME/enter | tr ' ' '\\n' | sed 's/^/export /'");
    lab.script("resume", "echo \"$1\" >>@/resumed");
    lab.run("sh", "-c", "mkdir /run/slurm && mungekey -c -k munge.key");
    lab.start(
        "munged",
        "--foreground",
        "--force",
        "--socket=/run/slurm/munge",
        "--key-file=munge.key",
        "--pid-file=/run/slurm/munge.pid",
        "--seed-file=/run/slurm/seed");
    Await.until(
        "munged",
        () -> lab.attempt("munge", "--no-input", "--socket=/run/slurm/munge").succeeded());
    lab.start("slurmctld", "-D", "-f", conf);
    Await.until("slurmctld", () -> lab.listens("6817"));
    lab.machine("n3");
    Stream.of("n1", "n2", "n6").forEach(lab::goodMachine);
    lab.apptainerMachine("a1");
    Stream.of("n1", "n2", "n3", "n6", "a1")
        .forEach(name -> lab.start(name + "/enter", "slurmd", "-D", "-N", name, "-f", conf));
    Await.until(
        "idle nodes",
        () -> slurm("sinfo", "-h", "-pall,hpc", "-tidle", "-o%N").contains("a1,n[1-3,6]"));
    slurm("scontrol", "update", "NodeName=n4", "State=DRAIN", "Reason=bad fan");
    slurm("scontrol", "update", "NodeName=n5", "State=DOWN", "Reason=no power");
    // Someone else has one of its two cards.
    slurm("salloc", "--no-shell", "--job-name=other", "--nodelist=n6", "--gres=gpu:1");
  }

  @AfterAll
  static void stopCluster() {
    lab.close();
  }

  @BeforeEach
  void newUser() {
    ingot = lab.ingot(directory).with("SLURM_CONF", lab.path("slurm.conf").toString());
  }

  @AfterEach
  void noJobRemains() {
    Await.until("Ingot's jobs to end", () -> slurm("squeue", "-h", "-o%j").equals("other\n"));
  }

  @Test
  void goodBadAndAbsentNodesEachGetTheirVerdictAndTheGateAcceptsThem() {
    Ingot.Result result =
        ingot
            .run(
                "verify",
                lab.image(),
                "--on",
                "slurm://",
                "--start-timeout",
                "5s",
                "--report",
                "r.json")
            .expect(3);
    assertThat(Lab.verdicts(directory.resolve("r.json")))
        .as(result.stdout())
        .isEqualTo(
            Map.of(
                "n1", "pass", "n2", "pass", "n3", "fail", "n4", "error", "n5", "error", "n6",
                "error"));
    assertThat(result.stdout())
        .containsSubsequence(
            "n3: fail",
            "the node is drained",
            "bad fan",
            "the node is down",
            "no power",
            "the node is busy",
            "n[1-2]: pass");
    assertThat(slurm("scontrol", "--oneliner", "show", "jobs"))
        .containsPattern("JobName=ingot .* NodeList=n1 .*TRES=cpu=2,mem=1000M.*gpu:2");
    ingot.run("publish", lab.image(), lab.registry() + "/release:slurm").expect(0);
  }

  @Test
  void insideAnAllocationItChecksThatAllocationsNodes() {
    assertThat(
            slurm(
                "salloc",
                "--nodelist=n[1-2]",
                "--gres=gpu:2",
                Ingot.LAUNCHER.toString(),
                "verify",
                "--profile",
                "fleet.yaml",
                "--on",
                "slurm://"))
        .contains("on 2 machines", "n[1-2]: pass");
  }

  @Test
  void aPartitionThatAllowsOnlyPartOfANodeStillGetsAJob() {
    assertThat(
            ingot
                .run("verify", lab.image(), "--on", "slurm://limited", "--start-timeout", "3s")
                .expect(0)
                .stderr())
        .contains("going on with Slurm's default CPUs and memory");
  }

  @Test
  void aNodeThatIsPoweredOffIsStartedOnlyIfItIsNamed() {
    ingot.run("verify", lab.image(), "--on", "slurm://cloud", "--report", "r.json").expect(0);
    assertThat(Lab.verdicts(directory.resolve("r.json")))
        .isEqualTo(Map.of("n1", "pass", "c1", "skip", "c2", "skip"));
    assertThat(ingot.run("verify", lab.image(), "--on", "slurm://off").expect(3).stderr())
        .contains("powered off", "slurm://off/NODES");
    assertThat(lab.path("resumed")).doesNotExist();

    try (Ingot.Running run = ingot.start("verify", lab.image(), "--on", "slurm://cloud/c1")) {
      Await.until(
          "Slurm to start the node",
          () -> !run.process().isAlive() || Files.exists(lab.path("resumed")));
      run.signal("INT");
      run.await().expect(130);
    }
    assertThat(lab.path("resumed")).hasContent("c1");
    slurm("scontrol", "update", "NodeName=c1", "State=POWER_DOWN_FORCE");
  }

  @Test
  void aNodeWithOnlyApptainerKeepsItsCardsUntilThatEngineIsChosen() {
    assertThat(ingot.run("verify", lab.image(), "--on", "slurm://hpc").expect(3).stdout())
        .contains("neither podman nor docker is on PATH", "--engine apptainer");
    assertThat(slurm("scontrol", "--oneliner", "show", "jobs"))
        .contains("NodeList=a1")
        .doesNotContainPattern("NodeList=a1 .*gpu");

    String[] verify = {"verify", lab.image(), "--on", "slurm://hpc", "--engine", "apptainer"};
    assertThat(ingot.run(verify).expect(0).stdout())
        .contains("--engine=apptainer")
        .containsPattern("PASS +shell")
        .containsPattern("PASS +devices +1 Intel GPU")
        .containsPattern("SKIP +start +needs Podman or Docker");
    assertThat(ingot.run(ObjectArrays.concat(verify, "--only=broken")).expect(1).stdout())
        .containsPattern("FAIL +broken");
  }

  @Test
  void anUnknownPartitionOrNodeIsNamed() {
    assertThat(ingot.run("verify", lab.image(), "--on", "slurm://smal").expect(2).stderr())
        .contains("\"small\"");
    assertThat(ingot.run("verify", lab.image(), "--on", "slurm://small/n3").expect(3).stdout())
        .contains("the partition has no such node");
  }

  @Test
  void ctrlCLeavesNoJobRunningOrWaitingAndNoContainer() {
    try (Ingot.Running run =
        ingot.start(
            "verify",
            lab.image(),
            "--on",
            "slurm:///n[1,6]",
            "--only",
            "slow,devices",
            "--start-timeout",
            "10m")) {
      Await.until("the check to start", Duration.ofMinutes(3), () -> lab.slowChecks() == 1);
      assertThat(slurm("squeue", "-h", "--name=ingot", "-o%T").lines())
          .containsExactlyInAnyOrder("RUNNING", "PENDING");
      run.signal("INT");
      run.await().expect(130);
    }
    assertThat(lab.slowChecks()).isZero();
    assertThat(lab.containers()).isEmpty();
  }

  private static String slurm(String... command) {
    return lab.run("sh", "-c", "SLURM_CONF=$PWD/slurm.conf exec " + Sh.join(List.of(command)));
  }
}
