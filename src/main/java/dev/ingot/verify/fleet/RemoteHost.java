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
import dev.ingot.verify.EngineShell;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.verify.Host;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Verification;
import dev.ingot.verify.apptainer.ApptainerImage;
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

  /** Fails if the machine has no engine that could run the image. It pulls nothing. */
  public void requireEngine(ImageUnderTest underTest) {
    if (underTest.usesApptainer()) {
      new ApptainerImage(underTest).requireApptainer(session::shell);
    } else {
      Output unused = run("engine.sh", List.of(programs(underTest.engines().choice())));
    }
  }

  /** As the user, with their own engine and registry logins, even with --sudo. */
  private Output run(String scriptName, List<String> arguments) {
    String script = Probe.script(RemoteHost.class, scriptName, arguments);
    Output output =
        new ProbeRun(verification.invocation())
            .output(session.shell(Shell.COMMAND), new Fragment(script, Fleet.PULL_TIMEOUT, false));
    if (output.exitCode() != 0) {
      throw failure(output);
    }
    return output;
  }

  private static Failure failure(Output output) {
    return Failure.environment(output.errorLine() + "\n" + USES_OWN_ENGINE);
  }

  private ContainerShell pull(ImageUnderTest underTest) {
    List<String> sources =
        verification.inputs().mounts().stream().map(HardwareInputs.Mount::source).toList();
    if (!sources.isEmpty()) {
      Output unused = run("mounts.sh", sources);
    }
    if (underTest.usesApptainer()) {
      return new ApptainerImage(underTest).onRemoteMachine(session::shell);
    }
    StoredImage image = underTest.inRegistry();
    Output output =
        run(
            "engine.sh",
            List.of(programs(underTest.engines().choice()), image.reference().toString()));
    List<String> row =
        output.rows("engine", 4).stream().findFirst().orElseThrow(() -> failure(output));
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
    return new InRemoteEngine(session, row.get(0), devices, EngineShell.isolated(id));
  }

  private static String programs(EngineChoice choice) {
    return switch (choice) {
      case PODMAN -> "podman";
      case DOCKER -> "docker";
      default -> "podman docker";
    };
  }

  private record InRemoteEngine(
      Session session, String program, DeviceOptions devices, ContainerRun settings)
      implements EngineShell {
    @Override
    public EngineShell with(ContainerRun newSettings) {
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
