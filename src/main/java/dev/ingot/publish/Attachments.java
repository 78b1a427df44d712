package dev.ingot.publish;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Referrers;
import dev.ingot.oci.store.Store;
import dev.ingot.system.Invocation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What travels with an image.
 *
 * @param carried copied byte for byte, so that signatures hold
 * @param fresh stored for the first time
 */
public record Attachments(List<AttachedArtifact> carried, List<Artifact> fresh) {

  Attachments and(Artifact artifact) {
    return new Attachments(carried, Stream.concat(fresh.stream(), Stream.of(artifact)).toList());
  }

  public void attachTo(Manifest image, Store store, Invocation invocation) {
    Copier copier = new Copier(invocation);
    Map<Digest, Manifest> manifests = new LinkedHashMap<>();
    carried.forEach(attached -> manifests.put(attached.manifest().digest(), attached.manifest()));
    if (!carried.isEmpty()) {
      Store source = carried.get(0).store();
      copier.copyBlobs(
          source, manifests.values().stream().flatMap(it -> it.blobs().stream()).toList(), store);
      manifests.values().stream()
          .filter(Manifest::isIndex)
          .forEach(index -> copier.copy(source, index, store));
    }
    fresh.stream()
        .map(artifact -> artifact.putIn(store, image))
        .forEach(it -> manifests.put(it.digest(), it));
    new Referrers(store, image.digest())
        .add(List.copyOf(manifests.values()), invocation.progress()::warn);
  }
}
