package dev.ingot.publish;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.store.Referrers;
import dev.ingot.oci.store.Store;
import java.util.List;
import java.util.Optional;

/** An artifact that is attached to an image in a registry or an OCI layout. */
public record AttachedArtifact(Store store, Manifest manifest) {

  public static List<AttachedArtifact> to(Manifest image, Store store) {
    return new Referrers(store, image.digest())
        .list().stream().map(manifest -> new AttachedArtifact(store, manifest)).toList();
  }

  public boolean is(String artifactType) {
    return !manifest.isIndex() && manifest.artifactType().equals(artifactType);
  }

  /** Its first file of this type, if it has one. */
  public Optional<Descriptor> part(String mediaType) {
    return manifest.layers().stream()
        .filter(layer -> layer.mediaType().equals(mediaType))
        .findFirst();
  }

  public byte[] read(Descriptor part) {
    return store.readBlob(part, toString());
  }

  public String howToRemove() {
    return store.reference() instanceof LayoutReference layout
        ? "Remove it with \"oras manifest delete --oci-layout %s@%s\""
            .formatted(layout.directory(), manifest.digest())
        : "Remove it with \"oras manifest delete %s\"".formatted(this);
  }

  @Override
  public String toString() {
    return store.reference().withDigest(manifest.digest()).toString();
  }
}
