package dev.ingot.verify.fleet;

import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.vendor.MachineVersions;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.EngineKind;
import dev.ingot.oci.Platform;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.verify.ContainerShell;
import dev.ingot.verify.DeviceOptions;
import dev.ingot.verify.Host;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Verification;
import dev.ingot.verify.probe.Fragment;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import dev.ingot.verify.probe.Transcript;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Prepares the machine at the other end of a session: checks its platform, and pulls the image. */
public record RemoteHost(Session session, Verification verification) {
  private static final String USES_OWN_ENGINE =
      "A machine uses its own engine, files, logins and registry settings: --ca and --insecure-registry do not apply there.";

  /** {@code shellCommand} starts the machine's own shell. */
  public Host prepare(String target, String name, List<String> shellCommand) {
    Shell shell = session.shell(shellCommand);
    Output facts = facts(shell, verification);
    verification.requirePlatform(Platform.linux(MachineVersions.architecture(facts)));
    Optional<ContainerShell> container = verification.containerImage().map(this::pull);
    return new Host(target, name, verification, shell, container, Optional.of(facts));
  }

  /** A machine's architecture and versions, for {@link MachineVersions} to parse. */
  public static Output facts(Shell machine, Verification verification) {
    return new ProbeRun(verification.invocation())
        .output(machine, MachineVersions.script(verification.suite()));
  }

  private ContainerShell pull(ImageUnderTest underTest) {
    StoredImage image = underTest.inRegistry();
    List<String> arguments =
        new ArrayList<>(
            List.of(programs(underTest.engines().choice()), image.reference().toString()));
    verification.inputs().mounts().forEach(mount -> arguments.add(mount.source()));
    String script = Probe.script(RemoteHost.class, "engine.sh", arguments);
    // The user's own engine and registry logins, as on the local machine, even with --sudo.
    Output output =
        new ProbeRun(verification.invocation())
            .output(session.shell(Shell.COMMAND), new Fragment(script, Fleet.PULL_TIMEOUT, false));
    List<String> row =
        output.rows("engine", 4).stream()
            .findFirst()
            .orElseThrow(() -> Failure.environment(output.errorLine() + "\n" + USES_OWN_ENGINE));
    EngineKind kind = row.get(1).equals("podman") ? EngineKind.PODMAN : EngineKind.DOCKER;
    String id = "sha256:" + row.get(3).replaceFirst("^sha256:", "");
    // Docker's containerd store identifies an image by its manifest, and all others by its config.
    if (!List.of(image.config().digest().toString(), image.manifest().digest().toString())
        .contains(id)) {
      throw Failure.environment(
          "%s has other content under that digest: %s, not %s\nRemove the image there, and check the machine's registry mirrors."
              .formatted(kind, id, image.config().digest()));
    }
    DeviceOptions devices = new DeviceOptions(kind, row.get(2).contains("name=rootless"));
    return new InRemoteEngine(session, row.get(0), devices, ContainerShell.isolated(id));
  }

  private static String programs(EngineChoice choice) {
    return switch (choice) {
      case PODMAN -> "podman";
      case DOCKER -> "docker";
      case AUTO, NONE -> "podman docker";
    };
  }

  private record InRemoteEngine(
      Session session, String program, DeviceOptions devices, ContainerRun settings)
      implements ContainerShell {
    @Override
    public ContainerShell with(ContainerRun newSettings) {
      return new InRemoteEngine(session, program, devices, newSettings);
    }

    @Override
    public void run(String script, Transcript transcript) {
      String name = "ingot-" + UUID.randomUUID();
      List<String> command = new ArrayList<>(List.of(program, "run"));
      command.addAll(settings.runArguments(devices.engine(), name));
      List<String> remove = List.of(program, "rm", "--force", "--volumes", name);
      session.run(command, remove, script, transcript);
    }
  }
}
