package dev.ingot.publish;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Referrers;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.UnknownMediaType;
import dev.ingot.publish.gate.ResultArtifact;
import dev.ingot.system.Invocation;
import dev.ingot.system.Progress;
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
    add(
        List.copyOf(manifests.values()),
        new Referrers(store, image.digest()),
        invocation.progress());
  }

  /** Signatures cover an artifact's files and not its manifest, so they survive another type. */
  private static void add(List<Manifest> manifests, Referrers referrers, Progress progress) {
    try {
      referrers.add(manifests, progress::warn);
    } catch (UnknownMediaType e) {
      List<Manifest> retyped =
          manifests.stream()
              .map(it -> e.isAbout(it.artifactType()) ? it.withGenericType() : it)
              .toList();
      if (digests(retyped).equals(digests(manifests))) {
        throw e;
      }
      if (!e.isAbout(ResultArtifact.TYPE)) {
        progress.warn(
            e.getMessage()
                + ". It is attached as application/json, where other tools may not find it");
      }
      add(retyped, referrers, progress);
    }
  }

  private static List<Digest> digests(List<Manifest> manifests) {
    return manifests.stream().map(Manifest::digest).toList();
  }
}
