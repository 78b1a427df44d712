package dev.ingot.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.Image;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.LayerDigests;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.system.DiskCache;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Workers;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the layers of an engine's image that a destination has already, so that they are neither
 * compressed nor uploaded. An engine knows a layer only by its digest when uncompressed.
 *
 * <p>Which blob a layer became is remembered on this machine. Otherwise it is taken from the
 * destination's images, and checked by reading the blob once: anyone who can write there could pair
 * a config with other layers, and the release would then be signed with them.
 */
final class ExistingLayers {

  /** Besides those being published. Docker Hub counts each manifest as a pull. */
  private static final int OTHER_TAGS = 5;

  private static final int MAX_REMEMBERED = 2000;

  private final Invocation invocation;
  private final Stores stores;
  private final Store store;
  private final Compression compression;
  private final DiskCache cache;
  private final String key;

  ExistingLayers(Invocation invocation, Stores stores, Store store, Compression compression) {
    this.invocation = invocation;
    this.stores = stores;
    this.store = store;
    this.compression = compression;
    this.cache = new DiskCache(invocation);
    this.key = "layers-" + Digest.of((store.reference() + " " + compression).getBytes(UTF_8)).hex();
  }

  /** By their digests when uncompressed. */
  Map<Digest, Descriptor> of(Image image, List<String> tags) {
    Map<Digest, Descriptor> found = new ConcurrentHashMap<>(remembered());
    found.keySet().retainAll(image.diffIds());
    try (Workers workers = new Workers(Copier.PARALLEL_BLOBS)) {
      workers.forEach(
          Map.copyOf(found).entrySet(),
          layer -> {
            if (!store.hasBlob(layer.getValue())) {
              found.remove(layer.getKey());
            }
          });
      if (!found.keySet().containsAll(image.diffIds())) {
        for (StoredImage other : imagesThere(tags)) {
          Map<Digest, Descriptor> claimed = other.layersByDiffId();
          claimed.keySet().retainAll(image.diffIds());
          claimed.keySet().removeAll(found.keySet());
          workers.forEach(
              claimed.entrySet(),
              layer -> {
                if (isSound(other, layer.getValue())) {
                  // Annotations can tell a partial pull to take other bytes.
                  found.put(layer.getKey(), layer.getValue().withAnnotations(Map.of()));
                }
              });
        }
      }
    }
    return Map.copyOf(found);
  }

  /** Only for an image whose layers Ingot has just compressed, or found here. */
  void remember(StoredImage exported) {
    Map<Digest, Descriptor> all = exported.layersByDiffId();
    remembered().forEach(all::putIfAbsent);
    ObjectNode json = Json.MAPPER.createObjectNode();
    all.entrySet().stream()
        .limit(MAX_REMEMBERED)
        .forEach(layer -> json.set(layer.getKey().toString(), layer.getValue().toJson()));
    cache.writeText(key, json.toString());
  }

  private Map<Digest, Descriptor> remembered() {
    Map<Digest, Descriptor> layers = new LinkedHashMap<>();
    byte[] json = cache.read(key).orElse("{}".getBytes(UTF_8));
    Documents.parse(json, key, JsonNode::properties)
        .forEach(
            layer ->
                layers.put(Digest.parse(layer.getKey()), Descriptor.fromJson(layer.getValue())));
    return layers;
  }

  /**
   * What cannot be read is only a lost shortcut. A release must be able to replace a damaged one.
   */
  private List<StoredImage> imagesThere(List<String> tags) {
    Stream<String> others =
        Lists.reverse(orNothing(() -> store.tags(""))).stream()
            .filter(tag -> !tag.matches("(sha256|survey)-.*") && !tags.contains(tag))
            .limit(OTHER_TAGS);
    return Stream.concat(tags.stream(), others)
        .flatMap(tag -> orNothing(() -> stores.images(store.reference().withTag(tag))).stream())
        .toList();
  }

  private boolean isSound(StoredImage image, Descriptor layer) {
    if (!layer.mediaType().equals(compression.mediaType())) {
      return false;
    }
    try (InputStream blob = new BufferedInputStream(store.openBlob(layer))) {
      blob.mark(4);
      if (!Compression.of(blob.readNBytes(4)).equals(Optional.of(compression))) {
        return false;
      }
      blob.reset();
      LayerDigests.require(image, layer, blob);
      return true;
    } catch (IOException | Failure e) {
      invocation.cleanup().throwIfStopping();
      invocation.progress().warn("not reusing a layer: " + e.getMessage());
      return false;
    }
  }

  private <T> List<T> orNothing(Supplier<List<T>> read) {
    try {
      return read.get();
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      return List.of();
    }
  }
}
