package dev.ingot.engine;

import dev.ingot.oci.Platform;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.LayerListing;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Docker or Podman that answers. Images go through its API. Builds and containers go through its
 * client: the API has no build secrets, and Podman's drops requests for CDI devices.
 */
public final class Engine {
  /** Vendors' images are tens of gigabytes, and their steps compile kernel modules. */
  private static final Duration LONG_WORK = Duration.ofHours(12);

  private final Invocation invocation;
  private final Facts facts;
  private final ImageApi images;
  private final EngineCli cli;
  private @Nullable Command build;

  record Facts(
      EngineKind kind,
      String version,
      boolean rootless,
      Platform platform,
      boolean idIsConfigDigest) {}

  Engine(Invocation invocation, Facts facts, EngineApi api, EngineCli cli) {
    this.invocation = invocation;
    this.facts = facts;
    this.images = new ImageApi(api, facts);
    this.cli = cli;
  }

  public EngineKind kind() {
    return facts.kind();
  }

  public String version() {
    return facts.version();
  }

  public boolean rootless() {
    return facts.rootless();
  }

  public Platform platform() {
    return facts.platform();
  }

  /** Looks up a name or an id. It never pulls. */
  public Optional<EngineImage> inspect(String name) {
    return images.inspect(name);
  }

  /** Gives an image, by its id or a name, another name, taking it from any image that had it. */
  public void tag(String image, String name) {
    images.tag(image, name);
  }

  /** Removes a name, if it exists. With its last name the image goes too, but not its parents. */
  public void removeTag(String name) {
    images.removeTag(name);
  }

  /** Pulls through the client, which alone knows the user's credential helpers. */
  public EngineImage pull(String reference) {
    Command pull = cli.base().with("pull", "--quiet", "--", reference).withTimeout(LONG_WORK);
    invocation.processes().run(pull).orFail("pull " + reference);
    return inspect(reference)
        .orElseThrow(() -> Failure.environment(kind() + " lost " + reference + " after its pull"));
  }

  /** Loads a Docker or OCI archive. */
  public void load(InputStream archive) {
    images.load(archive);
  }

  /** Hands over a Docker or OCI archive whose config is the image's own, byte for byte. */
  <T> T save(EngineImage image, EngineApi.BodyReader<T> reader) {
    return kind() == EngineKind.PODMAN
        ? saveFromPodman(image.id(), reader)
        : images.save(image.id(), reader);
  }

  /** Its client streams an archive, where its API first copies all of it to disk, twice. */
  private <T> T saveFromPodman(String id, EngineApi.BodyReader<T> reader) {
    Command save = cli.base().with("save", "--quiet", "--format=docker-archive", id);
    try {
      return readOutput(save, "read " + id + " from " + kind(), reader);
    } catch (Failure e) {
      if (!e.getMessage().contains("not supported for docker images")) {
        throw e;
      }
      return images.saveAsOci(id, reader); // It was pulled with zstd layers.
    }
  }

  /** Where a program fails, that is the cause, and not what its reader made of half an output. */
  private <T> T readOutput(Command command, String action, EngineApi.BodyReader<T> reader) {
    try (ChildProcess child = invocation.processes().start(command)) {
      try {
        T result = reader.read(child.stdout());
        child.stdout().transferTo(OutputStream.nullOutputStream());
        return result;
      } finally {
        if (child.stdout().read() < 0) {
          new Processes.Result(child.waitFor(), "", child.stderr()).orFail(action);
        }
      }
    } catch (IOException e) {
      throw Failure.io(action, e);
    }
  }

  /**
   * The start of a build's command line, to be followed by {@code -f}, {@code --tag}, {@code
   * --secret}, {@code --iidfile}, {@code --platform} and the context.
   *
   * <p>Steps use the machine's network. That reaches a proxy on loopback, and needs no bridge.
   */
  public synchronized Command buildCommand() {
    if (build == null) {
      build = cli.build().with("--network=host").withTimeout(LONG_WORK);
    }
    return build;
  }

  /** {@code podman run} or {@code docker run}, with the options that this machine needs. */
  public Command runCommand() {
    return cli.base().with("run").with(cli.runOptions());
  }

  /** Readies a container. It is removed when the result is closed, or else when the run ends. */
  public Container prepare(ContainerRun run) {
    String name = "ingot-" + UUID.randomUUID();
    Command command = runCommand().with(run.runArguments(kind(), name));
    return new Container(command, invocation.cleanup().defer(() -> remove(name)));
  }

  /** What an image has in one of its top directories, such as /etc. Nothing of the image is run. */
  public FileIndex listFiles(EngineImage image, String directory) {
    return read(
        image,
        "read " + directory + " of " + image.id(),
        name -> List.of("cp", name + ":" + directory, "-"),
        tar -> FileIndex.of(List.of(LayerListing.read(tar))));
  }

  /** Hands over all of an image's files as one tar. */
  public <T> T export(EngineImage image, Function<InputStream, T> reader) {
    return read(
        image, "read the files of " + image.id(), name -> List.of("export", name), reader::apply);
  }

  /** Reads what a command prints about a container that is never started. */
  private <T> T read(
      EngineImage image,
      String action,
      Function<String, List<String>> command,
      EngineApi.BodyReader<T> reader) {
    String name = "ingot-" + UUID.randomUUID();
    Cleanup.Task removal = invocation.cleanup().defer(() -> remove(name));
    try (removal) {
      Command create =
          cli.base()
              .with(
                  "create",
                  "--name=" + name,
                  "--pull=never",
                  "--network=none",
                  "--entrypoint=none",
                  image.id());
      invocation.processes().run(create.withTimeout(LONG_WORK)).orFail(action);
      return readOutput(cli.base().with(command.apply(name)), action, reader);
    }
  }

  private void remove(String container) {
    var result =
        invocation.processes().run(cli.base().with("rm", "--force", "--volumes", container));
    // As a rule --rm has been quicker, or is still at it.
    if (!result.stderr().matches("(?is).*(no such container|already in progress).*")) {
      result.orFail("remove the container " + container);
    }
  }

  /** As in "Podman 5.4.2 (rootless)". */
  @Override
  public String toString() {
    return kind() + " " + version() + (rootless() ? " (rootless)" : "");
  }
}
