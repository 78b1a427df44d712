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
 * The artifacts to attach to an image, such as results, an SBOM and signatures.
 *
 * @param copied existing artifacts, which are copied byte for byte so that their signatures stay
 *     valid
 * @param created new artifacts
 */
public record Attachments(List<AttachedArtifact> copied, List<Artifact> created) {

  Attachments and(Artifact artifact) {
    return new Attachments(copied, Stream.concat(created.stream(), Stream.of(artifact)).toList());
  }

  public void attachTo(Manifest image, Store store, Invocation invocation) {
    Copier copier = new Copier(invocation);
    Map<Digest, Manifest> manifests = new LinkedHashMap<>();
    copied.forEach(attached -> manifests.put(attached.manifest().digest(), attached.manifest()));
    if (!copied.isEmpty()) {
      Store source = copied.get(0).store();
      copier.copyBlobs(
          source, manifests.values().stream().flatMap(it -> it.blobs().stream()).toList(), store);
      manifests.values().stream()
          .filter(Manifest::isIndex)
          .forEach(index -> copier.copy(source, index, store));
    }
    created.stream()
        .map(artifact -> artifact.putIn(store, image))
        .forEach(it -> manifests.put(it.digest(), it));
    new Referrers(store, image.digest())
        .add(List.copyOf(manifests.values()), invocation.progress()::warn);
  }
}
