package dev.ingot.verify.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.report.TargetResult;
import dev.ingot.report.format.JsonFormat;
import dev.ingot.rig.Await;
import dev.ingot.rig.Bases;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.StandInMachine;
import dev.ingot.rig.Tools;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * A network of its own for a fleet's daemons, with an image to verify in a real registry. Its
 * machines are this one, each seen through the mounts of a {@link StandInMachine}.
 */
public final class Lab implements AutoCloseable {
  /** What the slow check runs, and so how to find it among the processes. */
  final String slowCommand = "sleep 9" + ThreadLocalRandom.current().nextInt(100_000, 999_999);

  private final Invocation lifetime = Shell.invocation(Map.of());
  private final RegistryRig registry = RegistryRig.plain();
  // Not under TMPDIR: sockets go here, whose paths must be short.
  private final Path directory = lifetime.scratchDirectoryIn(Path.of("/tmp")).value();
  private final List<String> entry;
  private final String image;

  public Lab() {
    Tools.require("unshare", "nsenter", "ip", "socat", "skopeo", "busybox", "podman");
    Tools.requireThat(System.getProperty("user.name").equals("root"), "root, to make namespaces");
    lifetime.cleanup().defer(registry::close);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    ChildProcess holder =
        lifetime
            .processes()
            .start(Command.of("unshare", "--net", "--mount", "sh", "-ec", resource("lab.sh")));
    Await.until("the namespaces", () -> holder.stderr().endsWith("\n"));
    assertThat(holder.stderr()).matches("[0-9]+\n");
    entry =
        List.of(
            "nsenter",
            "--net",
            "--mount",
            "--target=" + holder.stderr().strip(),
            "env",
            "--chdir=" + directory);
    relayRegistry();
    image = buildImage();
    write(
        "storage.conf",
        "[storage]\ndriver = 'overlay'\ngraphroot = '@/store'\nrunroot = '/run/store'\n");
    write(
        "registries.conf",
        "[[registry]]\nlocation = '%s'\ninsecure = true\n".formatted(registry.address()));
    write("containers.conf", EngineRig.NESTED_PODMAN);
  }

  /** By digest. It needs one Intel GPU, and hardware must be proven to publish it. */
  public String image() {
    return image;
  }

  /** An index of {@link #image} and of a copy, which claims to be for {@code architecture}. */
  public String indexWith(String architecture) {
    Tools.require("crane");
    String twin = registry() + "/fleet:" + architecture;
    String index = registry() + "/fleet:index";
    Shell.output("crane", "mutate", image, "--set-platform=linux/" + architecture, "--tag=" + twin);
    Shell.output("crane", "index", "append", "-m", image, "-m", twin, "--tag=" + index);
    return index + "@" + Shell.output("crane", "digest", index).strip();
  }

  /** An image whose benchmark reaches so many percent of the number in /card/rate. */
  public String benchmarkImage(String name, int percent) {
    String profile =
        write(
            name + ".yaml",
            """
            version: 1
            name: %s
            extends: fleet.yaml
            env: {PERCENT: %d}
            checks:
              rate:
                type: measure
                run: echo "Rate $(($(cat /card/rate) * PERCENT / 100))"
                value: Rate (.+)
                unit: GB/s
                tolerance: 10%%
            """
                .formatted(name, percent));
    return Ingot.in(directory).run("build", profile, "--push", registry() + "/" + name).reference();
  }

  public String registry() {
    return registry.address();
  }

  public Path path(String name) {
    return directory.resolve(name);
  }

  /** Writes a file, in whose text "@/" stands for the lab's directory. */
  public String write(String name, String text) {
    Fixtures.write(path(name), text.replace("@/", directory + "/"));
    return path(name).toString();
  }

  public void script(String name, String text) {
    Fixtures.script(path(name), text.replace("@/", directory + "/"));
  }

  public static String resource(String name) {
    return Resources.text(Lab.class, name);
  }

  /** A machine with no card and a quiet kernel log. {@code NAME/enter} runs a command on it. */
  public StandInMachine machine(String name) {
    StandInMachine machine =
        new StandInMachine(path(name)).file("/sys/module/i915/version", "1.24.5\n");
    write(name + "/log", "[    0.000000] Linux version 6.1.0\n[    6.000001] eth0: link up\n");
    script(name + "/bin/dmesg", "cat @/" + name + "/log");
    script(name + "/bin/journalctl", "exit 1");
    script(
        name + "/enter",
        """
        export PATH=/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin CONTAINERS_CONF=@/containers.conf
        export CONTAINERS_STORAGE_CONF=@/storage.conf CONTAINERS_REGISTRIES_CONF=@/registries.conf
        exec %s sh -c 'mount --bind "$0" /usr/local/sbin && exec "$@"' @/%s/bin "$@"
        """
            .formatted(Sh.join(machine.prefix()), name));
    return machine;
  }

  public StandInMachine goodMachine(String name) {
    return machine(name)
        .pci("0000:00:02.0", "8086", "9a49", "030000", "i915")
        .renderNode(128, "8086", 0);
  }

  /** A good machine that has Apptainer, and neither Podman nor Docker. */
  public void apptainerMachine(String name) {
    goodMachine(name);
    String apptainer = Shell.output("sh", "-c", "command -v apptainer").strip();
    write(
        name + "/home/.config/containers/registries.conf",
        "[[registry]]\nlocation = '%s'\ninsecure = true\n".formatted(registry()));
    script(
        name + "/bin/apptainer",
        "HOME=@/%s/home PATH=$PATH:%s exec %s \"$@\""
            .formatted(name, Path.of(apptainer).getParent(), apptainer));
    String enter = Shell.output("tail", "-n", "+2", path(name + "/enter").toString());
    // A device is not a program, so the shell no longer finds these.
    String hide =
        "for engine in podman docker; do ! file=$(command -v $engine) || mount --bind /dev/null \"$file\"; done; mount --bind";
    script(
        name + "/enter",
        "export APPTAINER_CACHEDIR=@/%s/cache\n".formatted(name)
            + enter.replace("'mount --bind \"$0\"", "'" + hide + " \"$0\""));
  }

  /** Starts a daemon, which lasts as long as the lab. */
  public ChildProcess start(String... command) {
    return lifetime.processes().start(Command.of(entry).with(command));
  }

  public Processes.Result attempt(String... command) {
    return Shell.run(Command.of(entry).with(command));
  }

  public String run(String... command) {
    return attempt(command).orFail("run " + String.join(" ", command));
  }

  /** Runs before whatever has been started so far is stopped. */
  public void onClose(Runnable undo) {
    lifetime.cleanup().defer(undo);
  }

  /** A user with no results yet, whose PATH starts with the lab's {@code bin}. */
  public Ingot ingot(Path home) {
    List<String> prefix = new ArrayList<>(entry);
    prefix.addAll(List.of("env", "--chdir=" + home));
    return Ingot.in(home)
        .through(prefix)
        .with("INGOT_ENGINE", "auto")
        .with("PATH", path("bin") + ":" + System.getenv("PATH"));
  }

  /** How many machines are in the middle of the slow check. */
  public long slowChecks() {
    return Shell.output("ps", "-e", "-o", "args=").lines().filter(slowCommand::equals).count();
  }

  /** Those in the Podman store that all its machines share. */
  public String containers() {
    return run(
        "env",
        "CONTAINERS_CONF=" + path("containers.conf"),
        "CONTAINERS_STORAGE_CONF=" + path("storage.conf"),
        "podman",
        "ps",
        "--all",
        "--quiet");
  }

  /** Each machine's status, from a JSON report. */
  public static Map<String, String> verdicts(Path report) {
    return JsonFormat.read(report, warning -> {}).get(0).targets().stream()
        .collect(Collectors.toMap(TargetResult::machine, target -> target.status().toString()));
  }

  @Override
  public void close() {
    lifetime.close();
  }

  private void relayRegistry() {
    Path socket = path("registry.sock");
    String port = registry.address().replaceFirst(".*:", "");
    lifetime
        .processes()
        .start(
            Command.of(
                "socat",
                "UNIX-LISTEN:" + socket + ",fork,backlog=64",
                "TCP:" + registry.address()));
    start("socat", "TCP-LISTEN:" + port + ",bind=127.0.0.1,fork,backlog=64", "UNIX:" + socket);
    Await.until("the relay", () -> Files.exists(socket) && listens(port));
  }

  public boolean listens(String port) {
    return !run("ss", "-Hltn", "sport = " + port).isBlank();
  }

  private String buildImage() {
    String profile =
        write(
            "fleet.yaml",
            """
            version: 1
            name: fleet
            base: {from: "%s"}
            cmd: [/bin/sleep, "2147483647"] # So that it serves as a pod's sandbox too.
            user: "1000:0"
            accelerator: {vendor: intel-gpu}
            checks:
              shell: {type: command, run: readlink /bin/sh, stdout: busybox}
              kernel-log: {type: kernel-log, since: boot}
              slow: {type: command, run: %s, timeout: 10m, default: false}
              broken: {type: file, path: /usr/lib/libmissing.so, default: false}
              token: {type: command, stage: hardware, run: echo "got $TOKEN", stdout: got s3cret, default: false}
            publish: {require: [hardware]}
            """
                .formatted(Bases.busybox(directory), slowCommand));
    return Ingot.in(directory)
        .run("build", profile, "--push", registry.address() + "/fleet")
        .reference();
  }
}
