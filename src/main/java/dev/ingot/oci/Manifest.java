package dev.ingot.oci;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An image's manifest or an index of them, OCI or Docker schema 2. Its bytes never change. */
public final class Manifest {
  private static final String GENERIC_TYPE = "application/json";
  private static final String REAL_TYPE = "dev.ingot.artifact-type";
  private static final Set<String> CONFIGS = Set.of(MediaTypes.CONFIG, MediaTypes.DOCKER_CONFIG);

  private final byte[] bytes;
  private final Descriptor descriptor;
  private final List<Descriptor> blobs;
  private final List<Descriptor> entries;
  private final Map<String, String> annotations;
  private final String artifactType;
  private final Optional<Digest> subject;

  private Manifest(byte[] bytes, JsonNode json) {
    this.bytes = bytes.clone();
    this.descriptor = Descriptor.of(mediaTypeOf(json), bytes);
    this.entries = Documents.list(json.path("manifests"), Descriptor::fromJson);
    this.blobs = isIndex() ? List.of() : blobsOf(json);
    this.annotations = Documents.strings(json.path("annotations"));
    String declared = Documents.text(json, "artifactType");
    this.artifactType = declared.isEmpty() && !isIndex() ? config().mediaType() : declared;
    this.subject =
        Optional.of(json.path("subject"))
            .filter(JsonNode::isObject)
            .map(node -> Descriptor.fromJson(node).digest());
  }

  /** Reads a manifest. {@code origin} names its source in error messages. */
  public static Manifest parse(byte[] bytes, String origin) {
    return Documents.parse(bytes, "the manifest of " + origin, json -> new Manifest(bytes, json));
  }

  /** A new OCI manifest. The same arguments give the same bytes. */
  public static Manifest image(
      Descriptor config, List<Descriptor> layers, Map<String, String> annotations) {
    return complete(start(MediaTypes.MANIFEST), config, layers, annotations);
  }

  public static Manifest artifact(
      String type,
      Descriptor config,
      List<Descriptor> layers,
      Descriptor subject,
      Map<String, String> annotations) {
    ObjectNode json = start(MediaTypes.MANIFEST).put("artifactType", type);
    json.set("subject", subject.toJson());
    return complete(json, config, layers, annotations);
  }

  private static Manifest complete(
      ObjectNode json,
      Descriptor config,
      List<Descriptor> layers,
      Map<String, String> annotations) {
    json.set("config", config.toJson());
    json.putArray("layers").addAll(layers.stream().map(Descriptor::toJson).toList());
    Descriptor.writeAnnotations(annotations, json);
    return new Manifest(Documents.write(json), json);
  }

  /**
   * A new OCI manifest with this one's layers, whose descriptors keep every field, and one more.
   */
  public Manifest derive(ImageConfig config, Optional<Descriptor> layer) {
    ObjectNode json = start(MediaTypes.MANIFEST);
    json.set("config", Descriptor.of(MediaTypes.CONFIG, config.bytes()).toJson());
    ArrayNode layers = json.putArray("layers");
    for (JsonNode old : Documents.parse(bytes, "a manifest", all -> all.path("layers"))) {
      layers.add(
          ((ObjectNode) old).put("mediaType", MediaTypes.inOci(Documents.text(old, "mediaType"))));
    }
    layer.ifPresent(added -> layers.add(added.toJson()));
    Descriptor.writeAnnotations(Annotations.from(config.labels()), json);
    return new Manifest(Documents.write(json), json);
  }

  /** This artifact under a type that GitLab takes, with its own type in an annotation. */
  public Manifest withGenericType() {
    ObjectNode json = Documents.parse(bytes, "a manifest", all -> (ObjectNode) all);
    json.put("artifactType", GENERIC_TYPE);
    Map<String, String> all = new HashMap<>(annotations);
    all.put(REAL_TYPE, artifactType());
    Descriptor.writeAnnotations(all, json);
    return new Manifest(Documents.write(json), json);
  }

  /** A new OCI index. */
  public static Manifest index(List<Descriptor> entries) {
    ObjectNode json = start(MediaTypes.INDEX);
    json.putArray("manifests").addAll(entries.stream().map(Descriptor::toJson).toList());
    return new Manifest(Documents.write(json), json);
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  public Descriptor descriptor() {
    return descriptor;
  }

  public Digest digest() {
    return descriptor.digest();
  }

  public String mediaType() {
    return descriptor.mediaType();
  }

  public boolean isIndex() {
    return mediaType().equals(MediaTypes.INDEX) || mediaType().equals(MediaTypes.DOCKER_INDEX);
  }

  /** Whether an engine could run it, unlike an index, an artifact or a BuildKit attestation. */
  public boolean isImage() {
    return !isIndex()
        && CONFIGS.contains(config().mediaType())
        && (layers().isEmpty()
            || layers().stream().anyMatch(it -> !it.mediaType().equals(MediaTypes.ATTESTATION)));
  }

  /** The manifests that an index lists. Empty for an image. */
  public List<Descriptor> entries() {
    return entries;
  }

  /** The config and then the layers. Empty for an index. */
  public List<Descriptor> blobs() {
    return blobs;
  }

  /** Not for an index. */
  public Descriptor config() {
    return blobs.get(0);
  }

  /** Lowest first. Not for an index. */
  public List<Descriptor> layers() {
    return blobs.subList(1, blobs.size());
  }

  /** The artifact type, even after {@link #withGenericType}, or else its config's media type. */
  public String artifactType() {
    return artifactType.equals(GENERIC_TYPE)
        ? annotations.getOrDefault(REAL_TYPE, artifactType)
        : artifactType;
  }

  /** The manifest that this one is about. */
  public Optional<Digest> subject() {
    return subject;
  }

  /** Its entry in a list of referrers. */
  public Descriptor asReferrer() {
    return new Descriptor(
        mediaType(), digest(), descriptor.size(), Optional.empty(), annotations, artifactType);
  }

  /** The blobs that must be copied with it. The manifests that it lists are not included. */
  public List<Descriptor> content() {
    return Stream.concat(
            blobs.stream().filter(blob -> !blob.isForeign()),
            entries.stream().filter(entry -> !entry.isManifest()))
        .toList();
  }

  /** Returns this manifest, or fails if it does not have the expected digest. */
  public Manifest verified(Digest expected, String origin) {
    if (!digest().equals(expected)) {
      throw Failure.environment(
          "the manifest of %s is corrupt: its digest is %s, not %s"
              .formatted(origin, digest(), expected));
    }
    return this;
  }

  private static ObjectNode start(String mediaType) {
    return Json.MAPPER.createObjectNode().put("schemaVersion", 2).put("mediaType", mediaType);
  }

  private static List<Descriptor> blobsOf(JsonNode json) {
    return Stream.concat(
            Stream.of(Descriptor.fromJson(json.path("config"))),
            Documents.list(json.path("layers"), Descriptor::fromJson).stream())
        .toList();
  }

  private static String mediaTypeOf(JsonNode json) {
    if (json.path("schemaVersion").asInt() != 2) {
      throw Failure.environment("it is neither an OCI manifest nor one of Docker's schema 2");
    }
    // A document with both looks like an index to some tools and as an image to others.
    boolean isIndex = json.has("manifests");
    if (isIndex == (json.has("config") || json.has("layers"))) {
      throw Failure.environment("it must have either a config and layers, or a list of manifests");
    }
    List<String> allowed =
        isIndex
            ? List.of(MediaTypes.INDEX, MediaTypes.DOCKER_INDEX)
            : List.of(MediaTypes.MANIFEST, MediaTypes.DOCKER_MANIFEST);
    String declared = Documents.text(json, "mediaType");
    if (!declared.isEmpty() && !allowed.contains(declared)) {
      throw Failure.environment("its content does not match its media type " + declared);
    }
    return declared.isEmpty() ? allowed.get(0) : declared;
  }
}
