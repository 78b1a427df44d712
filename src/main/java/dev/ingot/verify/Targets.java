package dev.ingot.verify;

import dev.ingot.system.Failure;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.k8s.KubernetesTarget;
import dev.ingot.verify.local.ContainerTarget;
import dev.ingot.verify.local.HostTarget;
import dev.ingot.verify.slurm.SlurmTarget;
import dev.ingot.verify.ssh.SshTarget;
import dev.ingot.verify.vm.VmTarget;
import dev.ingot.yaml.Spelling;
import java.util.List;
import java.util.function.BiFunction;

/** Every kind of target. */
public final class Targets {
  /**
   * One kind.
   *
   * @param form as help shows it. One with "://" takes whatever starts that way
   */
  private record Scheme(String form, BiFunction<String, Fleet, Target> parser) {
    boolean takes(String text) {
      int end = form.indexOf("://");
      return end < 0 ? text.equals(form) : text.startsWith(form.substring(0, end + 3));
    }
  }

  public static final Target CONTAINER = new ContainerTarget();
  public static final Target HOST = new HostTarget();

  private static final List<Scheme> ALL =
      List.of(
          new Scheme("container", (text, fleet) -> CONTAINER),
          new Scheme(VmTarget.NAME, (text, fleet) -> new VmTarget()),
          new Scheme("host", (text, fleet) -> HOST),
          new Scheme(SshTarget.FORM, SshTarget::parse),
          new Scheme(SlurmTarget.FORM, SlurmTarget::parse),
          new Scheme(KubernetesTarget.FORM, KubernetesTarget::parse));

  private Targets() {}

  /** No image is named like a fleet, as one may be like "host". */
  public static boolean namesAFleet(String text) {
    return text.contains("://") && ALL.stream().anyMatch(scheme -> scheme.takes(text));
  }

  public static Target parse(String text, Fleet fleet) {
    List<String> forms = ALL.stream().map(Scheme::form).toList();
    return ALL.stream()
        .filter(scheme -> scheme.takes(text))
        .findFirst()
        .orElseThrow(() -> Failure.input(Spelling.unknown("target", text, forms)))
        .parser()
        .apply(text, fleet);
  }
}
