package dev.ingot.oci.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.oci.Annotations;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.system.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A layout's {@code index.json}. A change keeps all that other tools wrote there. */
final class LayoutIndex {
  private static final String TAG = Annotations.TAG;

  private final ObjectNode json;
  private final List<Descriptor> entries;

  private LayoutIndex(JsonNode document) {
    if (!(document instanceof ObjectNode object) || !object.has("manifests")) {
      throw Failure.environment("it has no list of manifests");
    }
    this.json = object;
    this.entries = Documents.list(json.path("manifests"), Descriptor::fromJson);
  }

  static LayoutIndex parse(byte[] bytes, String origin) {
    return Documents.parse(bytes, origin, LayoutIndex::new);
  }

  static LayoutIndex empty() {
    return parse(Manifest.index(List.of()).bytes(), "a new index");
  }

  Optional<Digest> tagged(String tag) {
    return entries.stream().filter(entry -> hasTag(entry, tag)).map(Descriptor::digest).findFirst();
  }

  /** The only image, under however many tags, or else {@code latest}. */
  Optional<Digest> byDefault(LayoutReference layout) {
    List<Digest> digests = images().map(Descriptor::digest).distinct().toList();
    if (digests.size() <= 1) {
      return digests.stream().findFirst();
    }
    return Optional.of(tagged("latest").orElseThrow(() -> ambiguous(layout)));
  }

  LayoutIndex withTag(String tag, Descriptor manifest) {
    ObjectNode changed = json.deepCopy();
    ArrayNode kept = changed.putArray("manifests");
    for (int i = 0; i < entries.size(); i++) {
      if (!hasTag(entries.get(i), tag)) {
        kept.add(json.path("manifests").path(i));
      }
    }
    kept.add(manifest.withAnnotations(Map.of(TAG, tag)).toJson());
    return new LayoutIndex(changed);
  }

  LayoutIndex with(Descriptor referrer) {
    if (untagged().stream().anyMatch(entry -> entry.digest().equals(referrer.digest()))) {
      return this;
    }
    Map<String, String> annotations = new HashMap<>(referrer.annotations());
    annotations.remove(TAG); // Or a referrer could take a release's tag.
    ObjectNode changed = json.deepCopy();
    changed.withArrayProperty("manifests").add(referrer.withAnnotations(annotations).toJson());
    return new LayoutIndex(changed);
  }

  List<String> tags() {
    return entries.stream()
        .map(entry -> entry.annotations().get(TAG))
        .filter(Objects::nonNull)
        .toList();
  }

  List<Descriptor> untagged() {
    return entries.stream().filter(entry -> !entry.annotations().containsKey(TAG)).toList();
  }

  /** Leaves out referrers, the tags that list them, build caches, and content of unknown types. */
  private Stream<Descriptor> images() {
    return entries.stream()
        .filter(Descriptor::isManifest)
        .filter(entry -> entry.artifactType().isEmpty() || entry.annotations().containsKey(TAG))
        .filter(
            entry ->
                !entry
                    .annotations()
                    .getOrDefault(TAG, "")
                    .matches("(sha256|foundation|survey)-[0-9a-f]{64}.*"));
  }

  byte[] bytes() {
    return Documents.write(json);
  }

  private static boolean hasTag(Descriptor entry, String tag) {
    return tag.equals(entry.annotations().get(TAG));
  }

  private Failure ambiguous(LayoutReference layout) {
    String names =
        images()
            .map(entry -> entry.annotations().getOrDefault(TAG, "@" + entry.digest()))
            .collect(Collectors.joining(", "));
    return Failure.input(
        "%s contains several images. Name one, as in %s:TAG. It has %s"
            .formatted(layout, layout, Documents.printable(names)));
  }
}
