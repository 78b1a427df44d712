package dev.ingot.verify.apptainer;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.Cards;
import dev.ingot.check.CheckDefinition;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.general.StartCheck;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Resources;
import dev.ingot.verify.ContainerShell;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.verify.probe.Shell;
import dev.ingot.verify.probe.Transcript;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An image's own shell in Apptainer, which runs it as the user who starts Apptainer.
 *
 * @param shells starts a command on the machine
 * @param file the converted image, on the machine
 * @param root whether that user is root
 */
record ApptainerShell(
    Function<List<String>, Shell> shells, StoredImage image, String file, boolean root)
    implements ContainerShell {

  private static final String OPTION = "--engine=apptainer";

  /** Root gets what Podman would give it, and not every capability of the machine. */
  private static final List<String> AS_ROOT =
      List.of(
          "--no-privs",
          "--add-caps=chown,dac_override,fowner,fsetid,kill,net_bind_service,setfcap,setgid,setpcap,setuid,sys_chroot");

  @Override
  public void run(String script, Transcript transcript) {
    shell(List.of("--ipc", "--net", "--network=none")).run(script, transcript);
  }

  @Override
  public Shell asRoot() {
    return this;
  }

  @Override
  public Shell withHardware(
      List<HardwareInputs.Mount> mounts, Optional<Cards> cards, OptionalInt maxCards) {
    List<String> options = new ArrayList<>();
    mounts.forEach(it -> options.add(bind(it.source(), it.destination(), it.readOnly())));
    cards
        .filter(present -> !present.paths(Cards.Role.CARD).isEmpty())
        .ifPresent(present -> options.addAll(forCards(present, maxCards)));
    return shell(options);
  }

  /** A verdict on what Apptainer changes would not hold for the image. */
  @Override
  public Optional<Finding> blocker(CheckDefinition check) {
    if (check.stage() != Stage.IMAGE) {
      return Optional.empty();
    }
    if (check.check() instanceof StartCheck && !isImagesUser()) {
      return Optional.of(
          Finding.skip("needs Podman or Docker: Apptainer ignores the image's user"));
    }
    return !root && check.check().probe().options().contains(Probe.Option.AS_ROOT)
        ? Optional.of(
            Finding.skip("needs Podman or Docker: without root, Apptainer drops the files' owners"))
        : Optional.empty();
  }

  @Override
  public List<String> options() {
    return isImagesUser() ? List.of(OPTION) : List.of(OPTION, TargetResult.ANOTHER_USER);
  }

  private boolean isImagesUser() {
    return root && image.runsAsRoot();
  }

  private static List<String> forCards(Cards cards, OptionalInt maxCards) {
    if (cards.vendor().passthrough().toolkitKind().isEmpty()) {
      return cards.nodesFor(maxCards).stream()
          .map(node -> bind(node.path(), node.path(), false))
          .toList();
    }
    // Only NVIDIA's libraries come from the machine. --nv brings them, with every card.
    List<String> options = new ArrayList<>(List.of("--nv"));
    maxCards.ifPresent(
        count ->
            options.add(
                IntStream.range(0, count)
                    .mapToObj(String::valueOf)
                    .collect(joining(",", "--env=CUDA_VISIBLE_DEVICES=", ""))));
    return options;
  }

  private Shell shell(List<String> options) {
    String script = Resources.text(ApptainerShell.class, "exec.sh");
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", script, "apptainer"));
    command.addAll(List.of("--contain", "--cleanenv", "--pid", "--no-rocm"));
    command.addAll(options.contains("--nv") ? List.of() : List.of("--no-nv"));
    command.addAll(List.of("--no-init", "--no-eval", "--no-umask", "--writable-tmpfs"));
    command.add("--no-mount=hostfs,bind-paths,home,tmp,cwd");
    command.add(bind("/etc/hosts", "/etc/hosts", true));
    command.add("--pwd=" + (image.config().workdir().isEmpty() ? "/" : image.config().workdir()));
    command.addAll(root ? AS_ROOT : List.of());
    command.addAll(options);
    command.add(file);
    command.addAll(Shell.COMMAND);
    return shells.apply(command);
  }

  /** The option's value is a line of CSV. */
  private static String bind(String source, String destination, boolean readOnly) {
    return Stream.of("source=" + source, "destination=" + destination)
        .map(field -> '"' + field.replace("\"", "\"\"") + '"')
        .collect(joining(",", "--mount=type=bind,", readOnly ? ",ro" : ""));
  }
}
