package dev.ingot.cli;

import dev.ingot.builder.EngineSelfTest;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.Engines;
import dev.ingot.oci.Platform;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.SafeFiles;
import dev.ingot.system.Text;
import dev.ingot.verify.vm.Qemu;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "doctor",
    description = "Check what this machine can do, and say how to install what is missing.")
final class DoctorCommand implements Callable<Integer> {
  private static final String CONTINUATION = "\n" + " ".repeat(20);

  @ParentCommand private IngotCommand ingot;

  @Override
  public Integer call() {
    Environment environment = ingot.invocation().environment();
    Engines engines = ingot.engines();
    check("Java", () -> System.getProperty("java.version"));
    boolean ready =
        switch (engines.choice()) {
          case NONE -> true;
          case APPTAINER -> check("Engine", this::apptainer);
          default -> checkEngines(engines);
        };
    check("mmdebstrap", () -> mmdebstrap(environment));
    check("QEMU", () -> "--on vm boots under " + Qemu.find(environment, Platform.current()));
    check("ssh", () -> client("ssh", "ssh://", "OpenSSH's client"));
    check("srun", () -> client("srun", "slurm://", "Slurm's client, or use a login node"));
    check("kubectl", () -> client("kubectl", "k8s://", "it, and point it at the cluster"));
    ready &= check("State directory", () -> writable(environment.stateDirectory()));
    ready &= check("Cache directory", () -> writable(environment.cacheDirectory()));
    return ready ? 0 : FailureKind.ENVIRONMENT.exitCode();
  }

  /** Only the engine that Ingot would use has to work. */
  private boolean checkEngines(Engines engines) {
    Engine chosen;
    try {
      chosen = engines.require("building");
    } catch (Failure e) {
      return reportMissing("Engine", e);
    }
    boolean works = check("Engine", () -> selfTest(engines, "building"));
    if (engines.choice() == EngineChoice.AUTO) {
      EngineChoice other =
          switch (chosen.kind()) {
            case PODMAN -> EngineChoice.DOCKER;
            case DOCKER -> EngineChoice.PODMAN;
          };
      String option = "--engine " + Text.enumName(other);
      check("Other engine", () -> selfTest(new Engines(ingot.invocation(), other), option));
    }
    return works;
  }

  private String apptainer() {
    var version = dev.ingot.system.Command.of("apptainer", "--version");
    return ingot.invocation().processes().run(version).orFail("run Apptainer").strip()
        + " is installed. It verifies container images, and builds none";
  }

  private String selfTest(Engines engines, String purpose) {
    Engine engine = engines.require(purpose);
    try {
      new EngineSelfTest(ingot.invocation(), engines).buildAndRun();
    } catch (Failure e) {
      throw Failure.environment(engine + " " + e.getMessage());
    }
    String verdict = engine + " builds and runs " + engine.platform() + " images";
    boolean hasNoOptions = engine.runCommand().arguments().size() == 2;
    return hasNoOptions
        ? verdict
        : verdict + "\nTo run one by hand here: " + engine.runCommand() + " IMAGE";
  }

  private static String mmdebstrap(Environment environment) {
    String use = "bases of the form bootstrap:debian/RELEASE";
    return environment
        .which("mmdebstrap")
        .map(program -> program + " creates " + use)
        .orElseThrow(
            () -> Failure.environment("Only " + use + " need it. Install the package mmdebstrap."));
  }

  private String client(String program, String scheme, String whatToInstall) {
    return ingot
        .invocation()
        .environment()
        .which(program)
        .map(path -> path + " is used for --on " + scheme)
        .orElseThrow(
            () ->
                Failure.environment(
                    "Only --on %s needs it. Install %s.".formatted(scheme, whatToInstall)));
  }

  private String writable(Path directory) {
    Path file = directory.resolve(".doctor-" + UUID.randomUUID());
    try {
      SafeFiles.write(ingot.invocation().cleanup(), file, out -> out.write(0));
      SafeFiles.deleteTree(file);
      return directory.toString();
    } catch (Failure e) {
      throw Failure.environment(e.getMessage() + "\nSet INGOT_HOME to a directory of your own.");
    }
  }

  private boolean check(String subject, Supplier<String> test) {
    try {
      print("yes", subject, test.get());
      return true;
    } catch (Failure e) {
      return reportMissing(subject, e);
    }
  }

  private boolean reportMissing(String subject, Failure reason) {
    ingot.invocation().cleanup().throwIfStopping();
    print("no", subject, reason.getMessage());
    return false;
  }

  private void print(String verdict, String subject, String text) {
    String indented = Text.printable(text).replace("\n", CONTINUATION);
    ingot.terminal().out().printf("%-4s %-14s %s%n", verdict, subject, indented);
  }
}
