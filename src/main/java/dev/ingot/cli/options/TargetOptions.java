package dev.ingot.cli.options;

import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.Targets;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.fleet.PodOptions;
import dev.ingot.verify.k8s.KubernetesTarget;
import dev.ingot.verify.slurm.SlurmTarget;
import dev.ingot.verify.ssh.SshTarget;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where checks run, shared by verify and watch. */
public final class TargetOptions {
  /** Each connection costs a process, three threads and their buffers. */
  private static final int MAX_PARALLEL = 256;

  @Option(
      names = "--on",
      paramLabel = "TARGET",
      description = {
        "Where to run the checks: container (the default), vm, host (the default without IMAGE) or a fleet:",
        SshTarget.FORM,
        SlurmTarget.FORM,
        KubernetesTarget.FORM,
        "HOSTS and NODES are written as node[01-08,12], or as ^FILE."
      })
  private List<String> targets = new ArrayList<>();

  @Option(
      names = "--sudo",
      description =
          "Read host information, such as the kernel log, as root: through sudo -n, or on Kubernetes a privileged container.")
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
          "The image of the privileged container that --sudo starts on Kubernetes. It needs sh and chroot. Default: ${DEFAULT-VALUE}.")
  private String nodeImage = "docker.io/library/busybox:1.37";

  @Option(
      names = "--pod-patch",
      paramLabel = "FILE",
      description = "Merge this YAML into each pod on Kubernetes, as kubectl patch would.")
  private @Nullable Path podPatch;

  @Option(
      names = "--resource",
      paramLabel = "NAME",
      description =
          "The device resource to request on Kubernetes. Default: the vendor's usual one.")
  private @Nullable String resource;

  public boolean sudo() {
    return sudo;
  }

  /** The targets of {@code --on}, or {@code fallback} if there are none. */
  public Targets parse(Invocation invocation, String fallback) {
    Fleet fleet =
        new Fleet(
            invocation,
            Failure.reading(
                "--parallel", () -> ScalarSchema.number(1, MAX_PARALLEL).parse(parallel)),
            Failure.reading("--start-timeout", () -> ScalarSchema.DURATION.parse(startTimeout)),
            podOptions(invocation));
    List<String> names = targets.isEmpty() ? List.of(fallback) : targets;
    return Failure.reading("--on", () -> Targets.parse(names, fleet));
  }

  private PodOptions podOptions(Invocation invocation) {
    if ((podPatch != null || resource != null)
        && targets.stream().noneMatch(target -> target.startsWith("k8s://"))) {
      throw Failure.input((podPatch != null ? "--pod-patch" : "--resource") + " needs --on k8s://");
    }
    if (resource != null && !resource.matches("[a-z0-9.-]+/[\\w.-]+")) {
      throw Failure.input("--resource takes DOMAIN/NAME, such as nvidia.com/mig-1g.10gb");
    }
    Optional<PodOptions.Patch> patch =
        Optional.ofNullable(podPatch)
            .map(
                file -> {
                  String name = file.toString();
                  byte[] bytes = TextFile.bytes(file, name, 1);
                  return new PodOptions.Patch(
                      name, TextFile.decode(bytes, name, invocation.progress()::warn));
                });
    return new PodOptions(nodeImage, patch, Optional.ofNullable(resource));
  }
}
