package dev.ingot.verify;

import dev.ingot.check.Accelerator;
import dev.ingot.check.Cards;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Kind;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.Vendor;
import dev.ingot.check.boot.BootcStatus;
import dev.ingot.check.vendor.MachineVersions;
import dev.ingot.oci.Platform;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import dev.ingot.verify.probe.Transcript;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A machine whose own shell Ingot can reach, locally or remotely. A container image runs in the
 * machine's engine. With a bootc image or no image, every check runs on the machine itself.
 */
public final class Host implements Machine {
  private final String target;
  private final String name;
  private final Verification verification;
  private final Shell shell;
  private final Optional<ContainerShell> container;
  private final Optional<Output> facts;
  private final Optional<Finding> notBooted;

  /**
   * For a bootc image, this asks the machine what it is booted from.
   *
   * @param shell the machine's own
   * @param container present for a container image
   * @param facts the output of {@link MachineVersions#script}, for a remote machine
   */
  public Host(
      String target,
      String name,
      Verification verification,
      Shell shell,
      Optional<ContainerShell> container,
      Optional<Output> facts) {
    Optional<ImageUnderTest> bootc =
        verification.image().filter(image -> verification.suite().kind() == Kind.BOOTC);
    this.target = target;
    this.name = name;
    this.verification = verification;
    // Neither sudo nor ssh starts a login shell, which is where a user gets the image's variables.
    this.shell =
        bootc.isEmpty()
            ? shell
            : shell.withPrefix(Resources.text(Host.class, "image-variables.sh"));
    this.container = container;
    this.facts = facts;
    this.notBooted = bootc.flatMap(image -> whyNotBooted(image, shell));
  }

  /** The name of the machine that Ingot runs on. */
  public static String localName(Invocation invocation) {
    return invocation
        .processes()
        .run(Command.of("uname", "-n"))
        .orFail("name this machine")
        .strip();
  }

  @Override
  public String target() {
    return target;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Shell shell(Probe.Scope scope, Stage stage, Probe probe) {
    if (scope != Probe.Scope.IMAGE || container.isEmpty()) {
      return shell;
    }
    if (stage != Stage.HARDWARE) {
      // One container serves all checks of an image that runs as root anyway.
      return verification.image().orElseThrow().image().runsAsRoot()
          ? container.get()
          : container.get().forProbe(probe);
    }
    Optional<Accelerator> cards = probe.cards().or(verification.suite()::accelerator);
    boolean limited = cards.isPresent() && probe.options().contains(Probe.Option.NO_SPARE_CARDS);
    return new HardwareShell(
        this,
        cards.map(Accelerator::vendor),
        limited ? OptionalInt.of(cards.get().count()) : OptionalInt.empty());
  }

  @Override
  public Map<Stage, String> skippedStages() {
    Map<Stage, String> skipped = new HashMap<>(verification.skippedStages());
    // A remote machine of another platform was refused already. This one may be emulating it.
    verification
        .containerImage()
        .map(it -> it.image().platform())
        .filter(wanted -> facts.isEmpty() && !Platform.current().matches(wanted))
        .ifPresent(wanted -> skipped.put(Stage.HARDWARE, "needs a machine that is " + wanted));
    return skipped;
  }

  @Override
  public Optional<Finding> blocker(CheckDefinition check) {
    return notBooted.or(() -> container.flatMap(it -> it.blocker(check)));
  }

  @Override
  public List<String> options() {
    return container.map(ContainerShell::options).orElse(List.of());
  }

  @Override
  public Map<String, String> versions() {
    return facts.map(MachineVersions::parse).orElse(Map.of());
  }

  @Override
  public Optional<Platform> platform() {
    return facts.map(MachineVersions::architecture).map(Platform::linux);
  }

  /** Nothing from a bootc image's label may run unless the machine is booted from that image. */
  private static Optional<Finding> whyNotBooted(ImageUnderTest image, Shell shell) {
    BootcStatus.ExpectedImage wanted = image.expectedByBootc();
    try {
      Output status = new ProbeRun(image.invocation()).output(shell, BootcStatus.SCRIPT);
      return BootcStatus.mismatch(status, wanted);
    } catch (Failure e) {
      image.invocation().cleanup().throwIfStopping();
      return Optional.of(
          Finding.error("cannot ask bootc what the machine runs: %s", e.getMessage()));
    }
  }

  /**
   * A container with the host's network, the {@code --mount} paths and a vendor's cards.
   *
   * @param maxCards empty to pass all cards
   */
  private record HardwareShell(Host host, Optional<Vendor> vendor, OptionalInt maxCards)
      implements Shell {
    @Override
    public void run(String script, Transcript transcript) {
      // The cards are listed again for each script, because they may still be starting.
      ProbeRun probes = new ProbeRun(host.verification.invocation());
      Optional<Cards> cards =
          vendor.map(it -> Cards.parse(it, probes.output(host.shell, Cards.script(it))));
      host.container
          .orElseThrow()
          .withHardware(host.verification.inputs().mounts(), cards, maxCards)
          .run(script, transcript);
    }
  }
}
