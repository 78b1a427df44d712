package dev.ingot.engine;

import com.google.common.base.Suppliers;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.LayerHistory;
import dev.ingot.oci.layer.LayerListing;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.DiskCache;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOFunction;

/**
 * A connected Docker or Podman. Images are handled through its API. Builds and containers use its
 * command-line client, because the API has no build secrets and Podman's ignores CDI devices.
 */
public final class Engine {
  /** Vendors' images are tens of gigabytes, and their steps compile kernel modules. */
  private static final Duration LONG_TIMEOUT = Duration.ofHours(12);

  private final Invocation invocation;
  private final Facts facts;
  private final EngineApi api;
  private final ImageApi images;
  private final Client client;
  private final Supplier<Command> build;

  record Facts(
      EngineKind kind,
      String version,
      boolean rootless,
      Platform platform,
      boolean idIsConfigDigest,
      Storage storage) {}

  /**
   * Where an engine keeps its images, which tells it from other engines.
   *
   * @param readable whether Podman keeps them on this machine, as this user
   */
  record Storage(String host, String directory, boolean readable) {}

  /**
   * The command-line client, with the options that this machine needs.
   *
   * @param runOptions added to every {@code run}
   * @param build finds a {@code build} command that supports secrets and cache mounts
   */
  record Client(Command command, List<String> runOptions, Supplier<Command> build) {}

  Engine(Invocation invocation, Facts facts, EngineApi api, Client client) {
    this.invocation = invocation;
    this.facts = facts;
    this.api = api;
    this.images = new ImageApi(api, facts, new ConfigDigests(new DiskCache(invocation)));
    this.client = client;
    this.build = Suppliers.memoize(client.build()::get);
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
    ownImages().noteUse(name);
    return images.inspect(name);
  }

  /** The image with the same config as {@code stored}, if the engine has it. */
  public Optional<EngineImage> find(StoredImage stored) {
    return images.find(stored);
  }

  /**
   * The name to give a build's result, if its {@code --iidfile} may not be enough to find it, as in
   * Docker's containerd store. The name lasts for this run.
   */
  public Optional<String> nameForBuild() {
    if (facts.idIsConfigDigest()) {
      return Optional.empty();
    }
    String name = temporaryName();
    Cleanup.Task unused = deferTagRemoval(name);
    return Optional.of(name);
  }

  /** A build's result, from its {@link #nameForBuild} and the content of its {@code --iidfile}. */
  public EngineImage built(Optional<String> name, String reportedId) {
    return (name.isPresent() ? images.inspectBuilt(name.get(), reportedId) : inspect(reportedId))
        .orElseThrow(
            () -> Failure.environment(this + " built " + reportedId + ", but cannot find it"));
  }

  /** An image's settings and history, as text to search. */
  public String metadata(EngineImage image) {
    return Stream.of(List.of("image", "inspect"), List.of("history", "--no-trunc"))
        .map(
            arguments ->
                invocation.processes().run(client.command().with(arguments).with(image.id())))
        .map(result -> result.orFail("inspect " + image.id()))
        .collect(Collectors.joining());
  }

  /** Adds a name to an image, given by id or name. Any other image loses that name. */
  public void tag(String image, String name) {
    images.tag(image, name);
    ownImages().noteUse(name);
  }

  /** What {@code prune} may remove. Images with no name come first, as they keep their parents. */
  public List<OwnImages.Removable> removableImages() {
    return images.list().stream()
        .sorted(Comparator.comparing(image -> !image.tags().isEmpty()))
        .flatMap(ownImages()::removable)
        .toList();
  }

  OwnImages ownImages() {
    return new OwnImages(invocation.environment());
  }

  /**
   * Removes a name, if it exists. Removing the last name deletes the image, but not its parents.
   */
  public void removeTag(String name) {
    images.remove(name, /* withParents= */ false);
  }

  /** Like {@link #removeTag}, but also deletes the parents that nothing else needs. */
  public void removeWithParents(String name) {
    images.remove(name, /* withParents= */ true);
  }

  /** A name that no other run uses, for {@link #deferTagRemoval}. */
  public static String temporaryName() {
    return "localhost/ingot/building:" + UUID.randomUUID();
  }

  /** Removes a unique name when the task is closed or the run ends, or else in a later run. */
  public Cleanup.Task deferTagRemoval(String name) {
    return invocation.cleanup().defer(() -> removeTag(name)).recordedAs(here("tag"), name);
  }

  /** Removes the containers and temporary tags that killed runs left in this engine. */
  void removeLeftovers() {
    invocation.journal().removeLeftovers(here("container"), this::remove);
    invocation.journal().removeLeftovers(here("tag"), this::removeBuild);
  }

  private void removeBuild(String tag) {
    if (facts.storage().readable()) {
      WorkingContainers.withArgument(Path.of(facts.storage().directory()), tag)
          .forEach(this::remove);
    }
    removeTag(tag);
  }

  private String here(String what) {
    return "%s in %s:%s".formatted(what, facts.storage().host(), facts.storage().directory());
  }

  /** Pulls through the client, because only the client uses the user's credential helpers. */
  public EngineImage pull(String reference) {
    Command pull =
        client.command().with("pull", "--quiet", "--", reference).withTimeout(LONG_TIMEOUT);
    invocation.processes().run(pull).orFail("pull " + reference);
    return inspect(reference)
        .orElseThrow(
            () -> Failure.environment(kind() + " pulled " + reference + " but cannot find it"));
  }

  /** Loads a Docker or OCI archive. */
  public void load(InputStream archive) {
    images.load(archive);
  }

  /** Streams the image to {@code reader} as a Docker or OCI archive, with its config unchanged. */
  <T> T save(EngineImage image, IOFunction<InputStream, T> reader) {
    return kind() == EngineKind.PODMAN
        ? saveFromPodman(image.id(), reader)
        : images.save(image.id(), reader);
  }

  /**
   * Saves an image into an empty directory as an OCI layout, without reading the given layers. Only
   * a local Podman can: it skips a layer whose file is there, even if that is empty.
   *
   * @return false if it cannot, or if it changed the config, as it does for Docker's format
   */
  boolean saveWithout(EngineImage image, Set<Digest> layers, Path layout) {
    if (!facts.storage().readable()) {
      return false;
    }
    Path blobs = layout.resolve("blobs/sha256");
    try {
      for (Digest layer : layers) {
        PathUtils.touch(blobs.resolve(layer.hex()));
      }
    } catch (IOException e) {
      throw Failure.io("write to " + layout, e);
    }
    Command save =
        client
            .command()
            .with(
                "save",
                "--quiet",
                "--format=oci-dir",
                "--uncompressed",
                "--output=" + layout,
                image.id());
    return invocation.processes().run(save.withTimeout(LONG_TIMEOUT)).succeeded()
        && Files.exists(blobs.resolve(image.configDigest().hex()));
  }

  /** Reads all of the image's layers. */
  public LayerHistory layerHistory(EngineImage image) {
    return save(image, archive -> LayerHistory.ofArchive(archive, image.configDigest()));
  }

  /** Podman's client streams the archive, whereas its API first copies it to disk twice. */
  private <T> T saveFromPodman(String id, IOFunction<InputStream, T> reader) {
    Command save = client.command().with("save", "--quiet", "--format=docker-archive", id);
    try {
      return readOutput(save, "read " + id + " from " + kind(), reader);
    } catch (Failure e) {
      if (!e.getMessage().contains("not supported for docker images")) {
        throw e;
      }
      return images.saveAsOci(id, reader); // It was pulled with zstd layers.
    }
  }

  /** If the program fails, reports its error rather than the reader's about the partial output. */
  private <T> T readOutput(Command command, String action, IOFunction<InputStream, T> reader) {
    try (ChildProcess child = invocation.processes().start(command)) {
      try {
        T result = reader.apply(child.stdout());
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
   * <p>Steps use the host network, which reaches a proxy on loopback and needs no bridge.
   */
  public Command buildCommand() {
    return build.get().with("--network=host").withTimeout(LONG_TIMEOUT);
  }

  /** {@code podman run} or {@code docker run}, with the options that this machine needs. */
  public Command runCommand() {
    return client.command().with("run").with(client.runOptions());
  }

  /** Prepares a container. It is removed when the result is closed, or else when the run ends. */
  public Container prepare(ContainerRun run) {
    String name = "ingot-" + UUID.randomUUID();
    Command command = runCommand().with(run.runArguments(kind(), name));
    return new Container(command, deferRemoval(name));
  }

  /** Lists a top-level directory of an image, such as /etc, without running the image. */
  public FileIndex listFiles(EngineImage image, String directory) {
    String action = "read " + directory + " of " + image.id();
    Function<String, Optional<LayerListing>> list =
        name ->
            api.read(
                action,
                docker -> docker.copyArchiveFromContainerCmd(name, directory).exec(),
                LayerListing::read);
    return withStoppedContainer(image, action, list)
        .map(listing -> FileIndex.of(List.of(listing)))
        .orElseThrow(() -> Failure.environment("cannot " + action + ": no such file or directory"));
  }

  /** The content of a small file of an image, if it has that file. */
  public Optional<byte[]> readFile(EngineImage image, String path) {
    String action = "read " + path + " of " + image.id();
    return withStoppedContainer(
        image,
        action,
        name ->
            api.read(
                action,
                docker -> docker.copyArchiveFromContainerCmd(name, path).exec(),
                stream -> {
                  TarArchiveInputStream tar = new TarArchiveInputStream(stream);
                  return tar.getNextEntry() == null ? new byte[0] : tar.readNBytes(2 << 20);
                }));
  }

  /** Streams all of an image's files to {@code reader} as one tar. */
  public <T> T export(EngineImage image, Function<InputStream, T> reader) {
    String action = "read the files of " + image.id();
    return withStoppedContainer(
        image,
        action,
        name -> readOutput(client.command().with("export", name), action, reader::apply));
  }

  /** Gives {@code work} the name of a temporary container that is never started. */
  private <T> T withStoppedContainer(EngineImage image, String action, Function<String, T> work) {
    String name = "ingot-" + UUID.randomUUID();
    Command create =
        client
            .command()
            .with("create", "--name=" + name, "--pull=never", "--network=none")
            .with("--entrypoint=none", image.id());
    Cleanup.Task removal = deferRemoval(name);
    try (removal) {
      invocation.processes().run(create.withTimeout(LONG_TIMEOUT)).orFail(action);
      return work.apply(name);
    }
  }

  private Cleanup.Task deferRemoval(String container) {
    return invocation
        .cleanup()
        .defer(() -> remove(container))
        .recordedAs(here("container"), container);
  }

  private void remove(String container) {
    var result =
        invocation.processes().run(client.command().with("rm", "--force", "--volumes", container));
    // Usually --rm has already removed it, or is removing it.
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
