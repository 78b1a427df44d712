package dev.ingot.verify.fleet;

import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.vendor.MachineVersions;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.EngineKind;
import dev.ingot.oci.Platform;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.system.RunningProcess;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.MachineSite;
import dev.ingot.verify.Site;
import dev.ingot.verify.Target;
import dev.ingot.verify.Visit;
import dev.ingot.verify.probe.Fragment;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/** A machine at the far end of a session. */
public record RemoteMachine(String target, String name, Session session, Shell shell, Visit visit)
    implements Machine {
  private static final String ITS_OWN_ENGINE =
      "A machine uses its own engine, files, logins and registry settings: --ca and --insecure-registry do not travel.";

  /** The site of a machine on which the session runs as the user. */
  public static Site site(String target, String name, Session session, Visit visit) {
    return new RemoteMachine(target, name, session, session.shell(visit.machineShell()), visit)
        .site();
  }

  public Site site() {
    Output survey = survey(shell, visit);
    Pulled.requirePlatform(visit, Platform.linux(MachineVersions.architecture(survey)));
    return MachineSite.of(this, visit).withVersions(MachineVersions.parse(survey));
  }

  /** Asks each machine of a target. One that does not answer is reported by the visit itself. */
  public static List<Platform> platforms(Target target, Visit bare) {
    String script = MachineVersions.script(bare.suite());
    Site.Placement itself =
        new Site.Placement(Probe.Scope.MACHINE, Stage.HARDWARE, Probe.onMachine(script));
    Function<Site, Optional<Platform>> ask =
        site -> {
          try {
            Output survey = survey(site.shells().apply(itself), bare);
            return Optional.of(Platform.linux(MachineVersions.architecture(survey)));
          } catch (Failure e) {
            return Optional.empty();
          }
        };
    return target.visit(bare, ask).stream().flatMap(Optional::stream).toList();
  }

  public static Output survey(Shell machine, Visit visit) {
    return new ProbeRun(visit.invocation()).ask(machine, MachineVersions.script(visit.suite()));
  }

  @Override
  public ImageHost host(ImageUnderTest underTest) {
    StoredImage image = Pulled.image(underTest);
    List<String> arguments =
        new ArrayList<>(
            List.of(programs(underTest.engines().choice()), image.reference().toString()));
    visit.grants().mounts().forEach(mount -> arguments.add(mount.source()));
    // The user's own engine and registry logins, as on the local machine, even with --sudo.
    Output output =
        new ProbeRun(visit.invocation())
            .ask(
                session.shell(Shell.PLAIN),
                new Fragment(
                    Probe.script(RemoteMachine.class, "engine.sh", arguments),
                    Fleet.PULL_LIMIT,
                    false));
    List<String> row =
        output.rows("engine", 4).stream()
            .findFirst()
            .orElseThrow(() -> Failure.environment(output.errorLine() + "\n" + ITS_OWN_ENGINE));
    EngineKind kind = row.get(1).equals("podman") ? EngineKind.PODMAN : EngineKind.DOCKER;
    String id = "sha256:" + row.get(3).replaceFirst("^sha256:", "");
    // Docker's containerd store knows an image by its manifest, and every other by its config.
    if (!List.of(image.config().digest().toString(), image.manifest().digest().toString())
        .contains(id)) {
      throw Failure.environment(
          "%s holds other content under that digest: %s, not %s\nRemove the image there, and look at the machine's registry mirrors."
              .formatted(kind, id, image.config().digest()));
    }
    return new ImageHost(
        kind,
        row.get(2).contains("name=rootless"),
        id,
        settings -> new Contained(session, row.get(0), kind, settings));
  }

  private static String programs(EngineChoice choice) {
    return switch (choice) {
      case PODMAN -> "podman";
      case DOCKER -> "docker";
      case AUTO, NONE -> "podman docker";
    };
  }

  /** An image's own shell, in a new container for each script. */
  private record Contained(Session session, String program, EngineKind kind, ContainerRun settings)
      implements Shell {
    @Override
    public void run(String script, Consumer<RunningProcess> reader) {
      String name = "ingot-" + UUID.randomUUID();
      List<String> words = new ArrayList<>(List.of(program, "run"));
      words.addAll(settings.runArguments(kind, name));
      session.run(words, List.of(program, "rm", "--force", "--volumes", name), script, reader);
    }
  }
}
