package dev.ingot.engine;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.command.RootFS;
import com.github.dockerjava.api.model.ContainerConfig;
import com.github.dockerjava.api.model.LoadResponseItem;
import com.github.dockerjava.api.model.ResponseItem.ErrorDetail;
import dev.ingot.engine.EngineApi.ImageDetails;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** The API calls on images, and the differences between engines in them. */
final class ImageApi {
  /** Docker Java puts most names into the URL without escaping them. */
  private static final Pattern NAME =
      Pattern.compile("(?!.*/[./])[A-Za-z0-9][A-Za-z0-9_.:@/-]{0,511}");

  private static final String PODMAN_OCI_EXPORT =
      "/v4.0.0/libpod/images/export?format=oci-archive&ociAcceptUncompressedLayers=true&references=";

  private final EngineApi api;
  private final Engine.Facts facts;
  private final ConfigDigests configDigests;

  ImageApi(EngineApi api, Engine.Facts facts, ConfigDigests configDigests) {
    this.configDigests = configDigests;
    this.api = api;
    this.facts = facts;
  }

  Optional<EngineImage> inspect(String name) {
    return details(name).map(this::toImage);
  }

  /** The image that has the same config as {@code stored}, however the engine got it. */
  Optional<EngineImage> find(StoredImage stored) {
    Digest config = stored.configDigest();
    if (facts.idIsConfigDigest()) {
      return inspect(config.toString());
    }
    String idIfPulled = stored.manifest().digest().toString();
    configDigests.put(idIfPulled, stored.platform(), config);
    return inspect(idIfPulled)
        .or(() -> configDigests.idOf(config).flatMap(this::inspect))
        .filter(image -> image.configDigest().equals(config));
  }

  /**
   * An image that was just built as {@code name} in the containerd store. Before version 0.36,
   * buildx reports its config digest in place of its id.
   */
  Optional<EngineImage> inspectBuilt(String name, String reportedId) {
    Optional<ImageDetails> built = details(name);
    if (built.isPresent() && details(reportedId).isEmpty()) {
      configDigests.put(
          nullToEmpty(built.get().getId()), platformOf(built.get()), Digest.parse(reportedId));
    }
    return built.map(this::toImage);
  }

  private Optional<ImageDetails> details(String name) {
    return api.call("inspect " + name, docker -> docker.inspectImageCmd(checked(name)).exec())
        .map(ImageDetails.class::cast);
  }

  private static Platform platformOf(ImageDetails image) {
    return new Platform(
        nullToEmpty(image.getOs()), nullToEmpty(image.getArch()), nullToEmpty(image.variant));
  }

  /** Without the parents that are kept only as a build cache. */
  List<OwnImages.Listed> list() {
    return api
        .call("list the images", docker -> docker.listImagesCmd().exec())
        .orElse(List.of())
        .stream()
        .map(
            image ->
                new OwnImages.Listed(
                    nullToEmpty(image.getId()),
                    realNames(image.getRepoTags()),
                    realNames(image.getRepoDigests()),
                    requireNonNullElse(image.getLabels(), Map.<String, String>of()).keySet(),
                    Instant.ofEpochSecond(requireNonNullElse(image.getCreated(), 0L))))
        .toList();
  }

  /** Some engines list a placeholder, or a bare digest, for an image that has no name. */
  private static List<String> realNames(String @Nullable [] names) {
    return Stream.of(requireNonNullElse(names, new String[0]))
        .filter(name -> !name.matches("<none>.*|sha256:.*|moby-dangling@.*"))
        .toList();
  }

  void tag(String image, String name) {
    int colon = name.lastIndexOf(':');
    boolean hasTag = colon > name.lastIndexOf('/');
    String repository = hasTag ? name.substring(0, colon) : name;
    String tag = hasTag ? name.substring(colon + 1) : "latest";
    if (!api.run(
        "tag " + name, docker -> docker.tagImageCmd(checked(image), repository, tag).exec())) {
      throw noSuchImage("tag", image);
    }
  }

  void remove(String name, boolean withParents) {
    api.run(
        "remove " + name,
        docker -> docker.removeImageCmd(checked(name)).withNoPrune(!withParents).exec());
  }

  void load(InputStream archive) {
    String action = "load an image into " + facts.kind();
    if (!api.run(
        action, docker -> docker.loadImageAsyncCmd(archive).exec(new LoadResult()).await())) {
      throw Failure.environment("cannot " + action + ": a layer or the endpoint is missing");
    }
  }

  <T> T save(String id, IOFunction<InputStream, T> reader) {
    String action = "read " + id + " from " + facts.kind();
    return api.read(action, docker -> docker.saveImageCmd(checked(id)).exec(), reader)
        .orElseThrow(() -> noSuchImage("read", id));
  }

  /** Podman only. Its endpoint for a single image would compress every layer. */
  <T> T saveAsOci(String id, IOFunction<InputStream, T> reader) {
    return api.get("read " + id + " from " + facts.kind(), PODMAN_OCI_EXPORT + id, reader)
        .orElseThrow(() -> noSuchImage("read", id));
  }

  private EngineImage toImage(ImageDetails image) {
    String id = nullToEmpty(image.getId());
    ContainerConfig config = requireNonNullElse(image.getConfig(), new ContainerConfig());
    return new EngineImage(
        id,
        facts.idIsConfigDigest()
            ? Digest.parse(id)
            : configDigests.of(id, platformOf(image), () -> save(id, ImageApi::configDigestIn)),
        requireNonNullElse(config.getLabels(), Map.of()),
        nullToEmpty(config.getUser()),
        List.of(requireNonNullElse(config.getEntrypoint(), new String[0])),
        List.of(requireNonNullElse(config.getCmd(), new String[0])),
        platformOf(image),
        parseTime(nullToEmpty(image.getCreated())),
        requireNonNullElse(image.getRepoDigests(), List.of()),
        Optional.ofNullable(image.getRootFS()).map(RootFS::getLayers).orElse(List.of()));
  }

  /** Docker's containerd store shows the config digest only in a saved archive. */
  static Digest configDigestIn(InputStream archive) throws IOException {
    TarArchiveInputStream tar = new TarArchiveInputStream(archive);
    for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
      if (entry.getName().equals("manifest.json")) {
        String file = Json.MAPPER.readTree(tar.readAllBytes()).at("/0/Config").asText();
        return Digest.parse("sha256:" + file.replaceAll("^blobs/sha256/|\\.json$", ""));
      }
    }
    throw new IOException("its archive has no manifest.json");
  }

  private static String checked(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Failure.input("\"" + name + "\" is not the name of an image");
    }
    return name;
  }

  private Failure noSuchImage(String verb, String image) {
    return Failure.environment(
        "cannot %s %s: %s has no such image".formatted(verb, image, facts.kind()));
  }

  private static Instant parseTime(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      return Instant.EPOCH; // The creation time is optional.
    }
  }

  /**
   * Docker answers 200 at once and reports errors in the messages that follow. Docker Java's own
   * LoadImageCallback ignores an error that follows a success message.
   */
  private static final class LoadResult extends ResultCallback.Adapter<LoadResponseItem> {
    @Override
    @SuppressWarnings("deprecation") // Older engines send only "error".
    public void onNext(LoadResponseItem item) {
      if (item.isErrorIndicated()) {
        ErrorDetail detail = item.getErrorDetail();
        onError(new IOException(detail == null ? item.getError() : detail.getMessage()));
      }
    }

    void await() {
      try {
        awaitCompletion();
      } catch (InterruptedException e) {
        throw Failure.interrupted();
      }
    }
  }
}
