package dev.ingot.cli.options;

import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.Grants;
import dev.ingot.verify.OneOfSeveral;
import dev.ingot.verify.Target;
import dev.ingot.verify.Targets;
import dev.ingot.verify.Verifier;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.k8s.KubernetesTarget;
import dev.ingot.verify.slurm.SlurmTarget;
import dev.ingot.verify.ssh.SshTarget;
import dev.ingot.yaml.ScalarSchema;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that say where probes run, for verify and watch alike. */
public final class TargetOptions {
  /** Each connection costs a process, three threads and their buffers. */
  private static final int MAX_PARALLEL = 256;

  @Option(
      names = "--on",
      paramLabel = "TARGET",
      description = {
        "container, the default for an image; vm, for a bootc image; host, the default without one; or a fleet:",
        SshTarget.FORM,
        SlurmTarget.FORM,
        KubernetesTarget.FORM,
        "HOSTS and NODES are written as node[01-08,12], or as ^FILE."
      })
  private List<String> targets = new ArrayList<>();

  @Option(
      names = "--sudo",
      description =
          "Read a machine's facts through sudo -n, or on Kubernetes a privileged container.")
  private boolean sudo;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "How many machines of a fleet to check at a time. Default: ${DEFAULT-VALUE}.")
  private String parallel = "32";

  @Option(
      names = "--start-timeout",
      paramLabel = "TIME",
      description =
          "How long a machine of a fleet may take to answer, or to become free. Default: ${DEFAULT-VALUE}.")
  private String startTimeout = "30s";

  @Option(
      names = "--node-image",
      paramLabel = "IMAGE",
      description =
          "What that privileged container runs. It needs sh and chroot. Default: ${DEFAULT-VALUE}.")
  private String nodeImage = "docker.io/library/busybox:1.37";

  public Verifier verifier(Invocation invocation, Target usual, Grants grants) {
    Fleet fleet =
        new Fleet(
            invocation,
            Failure.reading(
                "--parallel", () -> ScalarSchema.number(1, MAX_PARALLEL).parse(parallel)),
            Failure.reading("--start-timeout", () -> ScalarSchema.DURATION.parse(startTimeout)),
            nodeImage);
    List<Target> parsed = new ArrayList<>();
    Set<String> names = new LinkedHashSet<>(targets);
    for (String name : names) {
      Target target = Failure.reading("--on", () -> Targets.parse(name, fleet));
      parsed.add(names.size() > 1 ? new OneOfSeveral(name, target) : target);
    }
    return new Verifier(invocation, parsed.isEmpty() ? List.of(usual) : parsed, grants, sudo);
  }
}
