package dev.ingot.verify.apptainer;

import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.oci.archive.Archives;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import dev.ingot.verify.ContainerShell;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.probe.Fragment;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Gets an image into Apptainer's own format on a machine, where it stays for later runs. */
public record ApptainerImage(ImageUnderTest underTest) {

  /** Compressing a vendor's image takes longer than downloading it. */
  private static final Duration TIMEOUT = Duration.ofHours(3);

  private static final String NOT_CONVERTED = "-";

  /** Where this user's converted images are on this machine. */
  public static Path directory(Environment environment) {
    return environment
        .get("APPTAINER_CACHEDIR")
        .map(Path::of)
        .orElseGet(() -> environment.userHome().resolve(".apptainer"))
        .resolve("ingot");
  }

  /** Fails unless the machine has Apptainer. {@code shells} starts a command there. */
  public void requireApptainer(Function<List<String>, Shell> shells) {
    Optional<ContainerShell> unused = convert(shells, "");
  }

  /** The machine pulls the image itself. */
  public ContainerShell onRemoteMachine(Function<List<String>, Shell> shells) {
    return convert(shells, "docker://" + underTest.inRegistry().reference()).orElseThrow();
  }

  /** Ingot reads the image, so that its own logins and certificates apply, and layouts work. */
  public ContainerShell onThisMachine() {
    Invocation invocation = underTest.invocation();
    Function<List<String>, Shell> shells =
        command -> new Shell.Local(invocation.processes(), Command.of(command));
    return convert(shells, "")
        .orElseGet(
            () -> {
              invocation.progress().note("Converting the image for Apptainer");
              try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory()) {
                Path archive = scratch.value().resolve("image.tar");
                SafeFiles.write(
                    invocation.cleanup(),
                    archive,
                    out -> new Archives(invocation).write(image(), "localhost/image", out));
                return convert(shells, "docker-archive:" + archive).orElseThrow();
              }
            });
  }

  /** With no {@code source}, empty unless the image was converted before. */
  private Optional<ContainerShell> convert(Function<List<String>, Shell> shells, String source) {
    List<String> arguments = List.of(image().manifest().digest().hex(), source);
    String script = Probe.script(ApptainerImage.class, "convert.sh", arguments);
    Output output =
        new ProbeRun(underTest.invocation())
            .output(shells.apply(Shell.COMMAND), new Fragment(script, TIMEOUT, false));
    List<String> row =
        output.rows("apptainer", 2).stream()
            .findFirst()
            .orElseThrow(() -> Failure.environment(output.errorLine()));
    return Optional.of(row.get(1))
        .filter(file -> !file.equals(NOT_CONVERTED))
        .map(file -> new ApptainerShell(shells, image(), file, row.get(0).equals("0")));
  }

  private StoredImage image() {
    return underTest.stored().orElseThrow(); // With Apptainer, no engine is searched for images.
  }
}
