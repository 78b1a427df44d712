package dev.ingot.rig;

import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.EngineKind;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import dev.ingot.system.Resources;
import dev.ingot.system.SafeFiles;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A real engine with a store of its own. All tests in a JVM share it, and it ends with the JVM. */
public final class EngineRig {
  /** The containers.conf with which Podman works on a runner that is itself a container. */
  public static final String NESTED_PODMAN =
      """
        [containers]
        default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
        [engine]
        runtime = "runc"
        cgroup_manager = "cgroupfs"
        events_logger = "file"
        """;

  private static final int ROOTLESS_USER = 65534;

  /** A group that the user of the rootless engine is in, besides its own. */
  public static final int ROOTLESS_GROUP = 4242;

  private static final Map<Variant, EngineRig> STARTED = new EnumMap<>(Variant.class);

  /** The first two are the machine's own. {@code scripts/test --all} installs the newer ones. */
  private enum Variant {
    PODMAN,
    DOCKER,
    PODMAN_5,
    DOCKER_CONTAINERD,
    PODMAN_ROOTLESS
  }

  private final Variant variant;
  private final EngineKind kind;
  private final Path directory;
  private final Invocation lifetime = Shell.invocation(Map.of());
  private final Map<String, String> environment = new HashMap<>();

  /** For the rig's own client alone: Ingot has to cope with a nested runner by itself. */
  private final Map<String, String> clientSettings = new HashMap<>();

  private EngineRig(Variant variant) throws IOException {
    this.variant = variant;
    this.kind = variant.name().startsWith("PODMAN") ? EngineKind.PODMAN : EngineKind.DOCKER;
    // Not under TMPDIR: both engines put sockets here, whose paths must be short.
    this.directory = Files.createTempDirectory(Path.of("/tmp"), "rig-");
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    environment.put("INGOT_ENGINE", Text.enumName(kind));
    if (variant == Variant.PODMAN_5) {
      putOnPath("podman-5", "bin/podman");
    } else if (variant == Variant.DOCKER_CONTAINERD) {
      putOnPath(
          "docker-26",
          "usr/bin/docker",
          "usr/sbin/dockerd",
          "usr/bin/containerd",
          "usr/bin/containerd-shim-runc-v2");
      Path plugIns = Bases.cacheDirectory().resolve("docker-26/usr/libexec/docker/cli-plugins");
      write("config.json", "{\"cliPluginsExtraDirs\": [\"%s\"]}".formatted(plugIns));
      environment.put("DOCKER_CONFIG", directory.toString());
    } else if (variant == Variant.PODMAN_ROOTLESS) {
      Files.createDirectory(directory.resolve("empty"));
      environment.putAll(
          Map.of("HOME", directory.toString(), "XDG_RUNTIME_DIR", directory + "/user"));
    }
    if (kind == EngineKind.PODMAN) {
      makePodmanStore();
    } else {
      startDocker();
    }
  }

  public static EngineRig podman() {
    Tools.require("podman", "runc");
    return of(Variant.PODMAN);
  }

  public static EngineRig docker() {
    Tools.require("docker", "dockerd");
    Tools.requireThat(isRoot(), "root, to start a Docker daemon");
    return of(Variant.DOCKER);
  }

  /** JUnit finds this factory by its signature, and so turns a name into a test's argument. */
  public static EngineRig named(String program) {
    return switch (program) {
      case "podman" -> podman();
      case "docker" -> docker();
      default -> {
        Tools.require("podman", "runc", "newuidmap", "setpriv");
        Tools.requireThat(isRoot(), "root, to start " + program);
        yield of(Variant.valueOf(program.toUpperCase(Locale.ROOT).replace('-', '_')));
      }
    };
  }

  /** An engine like this one with an empty store, for a test that would upset others. */
  public EngineRig another() throws IOException {
    return new EngineRig(variant);
  }

  /** The words that run a command as the engine's user, who then owns the working directory. */
  public List<String> prefix() {
    return variant == Variant.PODMAN_ROOTLESS
        ? List.of(
            "unshare",
            "--mount",
            "sh",
            "-ec",
            Resources.text(EngineRig.class, "rootless.sh"),
            "rootless",
            directory.toString(),
            Path.of("").toAbsolutePath().toString(),
            ROOTLESS_USER + "",
            ROOTLESS_GROUP + "")
        : List.of();
  }

  /** Where that user finds the launcher. */
  Path launcher() {
    return prefix().isEmpty() ? Ingot.LAUNCHER : directory.resolve("checkout/scripts/ingot");
  }

  public EngineKind kind() {
    return kind;
  }

  public EngineChoice choice() {
    return EngineChoice.valueOf(kind.name());
  }

  /** The variables that make Ingot use this engine. */
  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  /** A run of Ingot's code inside this JVM, to go with {@link #choice}. Close it. */
  public Invocation invocation() {
    return Shell.invocation(environment);
  }

  /** The standard output of {@code podman …} or {@code docker …}, which must succeed. */
  public String cli(String... arguments) {
    return attempt(arguments)
        .orFail("run " + Text.enumName(kind) + " " + String.join(" ", arguments));
  }

  /** The same, where it may fail. */
  public Processes.Result attempt(String... arguments) {
    return Shell.run(command(arguments));
  }

  /** The same, not yet started. */
  public Command command(String... arguments) {
    return Command.of(
            prefix().isEmpty() ? List.of() : List.of("env", "--chdir=" + directory + "/empty"))
        .with(prefix())
        .with("env", Text.enumName(kind))
        .with(arguments)
        .withVariables(environment)
        .withVariables(clientSettings);
  }

  /** The standard output of a shell script in {@code image}, with no network. It must succeed. */
  public String run(String image, String script) {
    return cli(
        "run", "--rm", "--pull=never", "--network=none", "--entrypoint=sh", image, "-ec", script);
  }

  /**
   * The name of {@link BaseResolver#debian} in this engine, put there without any of Ingot's code.
   */
  public synchronized String debian() {
    String name = "localhost/rig/debian:12";
    if (!attempt("image", "inspect", name).succeeded()) {
      Tools.require("skopeo");
      Path archive = directory.resolve("debian.tar");
      Shell.output("skopeo", "copy", Bases.debian(), "docker-archive:" + archive + ":" + name);
      cli("load", "--input=" + archive);
      SafeFiles.deleteTree(archive);
    }
    return name;
  }

  /** The process id of Docker's daemon. Podman has none. */
  public Optional<String> daemon() {
    return Optional.of(directory.resolve("docker.pid"))
        .filter(Files::exists)
        .map(file -> Shell.output("cat", file.toString()).strip());
  }

  /** The names of all containers, running or not. */
  public List<String> containers() {
    return cli("ps", "--all", "--format={{.Names}}").lines().toList();
  }

  @Override
  public String toString() {
    return Text.enumName(variant);
  }

  private static synchronized EngineRig of(Variant variant) {
    try {
      if (!STARTED.containsKey(variant)) {
        STARTED.put(variant, new EngineRig(variant));
      }
      return STARTED.get(variant);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Puts these programs of an installation first on PATH, and none of its others. */
  private void putOnPath(String installation, String... programs) throws IOException {
    Path bin = Files.createDirectory(directory.resolve("bin"));
    for (String program : programs) {
      Path file = Bases.cacheDirectory().resolve(installation).resolve(program);
      Tools.requireThat(Files.exists(file), file + " (scripts/test --all installs it)");
      Files.createSymbolicLink(bin.resolve(file.getFileName()), file);
    }
    environment.put("PATH", bin + ":" + System.getenv("PATH"));
  }

  private void makePodmanStore() throws IOException {
    String storage =
        """
        [storage]
        driver = "overlay"
        graphroot = "%1$s/root"
        rootless_storage_path = "%1$s/root"
        runroot = "%1$s/run"
        """;
    environment.put("CONTAINERS_STORAGE_CONF", write("storage.conf", storage.formatted(directory)));
    clientSettings.put("CONTAINERS_CONF", write("containers.conf", NESTED_PODMAN));
  }

  private void startDocker() throws IOException {
    String host = "unix://" + directory.resolve("docker.sock");
    environment.put("DOCKER_HOST", host);
    String settings = "{}";
    if (variant == Variant.DOCKER_CONTAINERD) {
      settings = "{\"features\": {\"containerd-snapshotter\": true}}";
    } else if (Shell.output("dockerd", "--version").contains("version 20.")) {
      settings = "{\"deprecated-key-path\": \"%s/key.json\"}".formatted(directory);
    }
    Command dockerd =
        // With mounts of its own, so that a test can show it devices.
        Command.of("unshare", "--mount", "dockerd", "--host=" + host, "--log-level=error")
            .with("--config-file=" + write("daemon.json", settings))
            .with(
                "--data-root=" + directory.resolve("data"),
                "--exec-root=" + directory.resolve("exec"))
            .with("--pidfile=" + directory.resolve("docker.pid"))
            .with("--containerd-namespace=" + directory.getFileName())
            .with("--bridge=none", "--iptables=false", "--ip6tables=false")
            .with("--ip-forward=false", "--ip-masq=false");
    ChildProcess daemon = lifetime.processes().start(dockerd.withVariables(environment));
    Await.until(
        "dockerd to start",
        Duration.ofMinutes(2),
        () ->
            !daemon.isAlive()
                || (Files.exists(directory.resolve("docker.sock"))
                    && attempt("version").succeeded()));
    if (!daemon.isAlive()) {
      throw new IOException("dockerd ended: " + daemon.stderr());
    }
  }

  private void stop() {
    attempt("ps", "--all", "--quiet").stdout().lines().forEach(id -> attempt("rm", "--force", id));
    if (variant == Variant.PODMAN_ROOTLESS) {
      attempt("system", "migrate"); // It ends the process that keeps the user namespace.
    }
    lifetime.close();
    Shell.output("cut", "-d", " ", "-f2", "/proc/self/mounts")
        .lines()
        .filter(mount -> mount.startsWith(directory + "/"))
        .sorted(Comparator.reverseOrder())
        .forEach(mount -> Shell.run(Command.of("umount", "--lazy", mount)));
    if (!isRoot()) { // A rootless store holds files of other users' ids.
      attempt("unshare", "rm", "-rf", directory.resolve("root").toString());
    }
    Shell.run(Command.of("rm", "-rf", "--one-file-system", directory.toString()));
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text).toString();
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}
