package dev.ingot.rig;

import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.EngineKind;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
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

  private static final Map<EngineKind, EngineRig> STARTED = new EnumMap<>(EngineKind.class);

  private final EngineKind kind;
  private final Path directory;
  private final Invocation lifetime = Shell.invocation(Map.of());
  private final Map<String, String> environment = new HashMap<>();

  /** For the rig's own client alone: Ingot has to cope with a nested runner by itself. */
  private final Map<String, String> clientSettings = new HashMap<>();

  private EngineRig(EngineKind kind) throws IOException {
    this.kind = kind;
    // Not under TMPDIR: both engines put sockets here, whose paths must be short.
    this.directory = Files.createTempDirectory(Path.of("/tmp"), "rig-");
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    environment.put("INGOT_ENGINE", Text.enumName(kind));
    if (kind == EngineKind.PODMAN) {
      makePodmanStore();
    } else {
      startDocker();
    }
  }

  public static EngineRig podman() {
    Tools.require("podman", "runc");
    return of(EngineKind.PODMAN);
  }

  public static EngineRig docker() {
    Tools.require("docker", "dockerd");
    Tools.requireThat(isRoot(), "root, to start a Docker daemon");
    return of(EngineKind.DOCKER);
  }

  /** JUnit finds this factory by its signature, and so turns a name into a test's argument. */
  public static EngineRig named(String program) {
    return program.equals("podman") ? podman() : docker();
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
    return Command.of(Text.enumName(kind))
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
    return kind.toString();
  }

  private static synchronized EngineRig of(EngineKind kind) {
    try {
      if (!STARTED.containsKey(kind)) {
        STARTED.put(kind, new EngineRig(kind));
      }
      return STARTED.get(kind);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
    String settings = "{\"deprecated-key-path\": \"%s/key.json\"}".formatted(directory);
    boolean writesKey = Shell.output("dockerd", "--version").contains("version 20.");
    Command dockerd =
        // With mounts of its own, so that a test can show it devices.
        Command.of("unshare", "--mount", "dockerd", "--host=" + host, "--log-level=error")
            .with("--config-file=" + write("daemon.json", writesKey ? settings : "{}"))
            .with(
                "--data-root=" + directory.resolve("data"),
                "--exec-root=" + directory.resolve("exec"))
            .with("--pidfile=" + directory.resolve("docker.pid"))
            .with("--containerd-namespace=" + directory.getFileName())
            .with("--bridge=none", "--iptables=false", "--ip6tables=false")
            .with("--ip-forward=false", "--ip-masq=false");
    ChildProcess daemon = lifetime.processes().start(dockerd);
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
