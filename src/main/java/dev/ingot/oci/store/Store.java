package dev.ingot.oci.store;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Reference;
import dev.ingot.system.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One repository of a registry, or one OCI layout. Safe to use from several threads.
 *
 * <p>An empty result always means "not there". If the store cannot tell, the call fails.
 */
public interface Store {
  /** The repository, with no tag or digest. */
  Reference reference();

  /** The repository that this one mirrors, or else this one. Signature policies go by that name. */
  default Reference origin() {
    return reference();
  }

  Optional<Manifest> findManifest(String tag);

  Optional<Manifest> findManifest(Digest digest);

  /** What a reference with no tag means: {@code latest}, or a layout's only image. */
  Optional<Manifest> findDefaultManifest();

  /** Stores a manifest under its digest alone. All that it points at must be here already. */
  void putManifest(Manifest manifest);

  /** Stores a manifest and moves {@code tag} to it in one step, unless the run is stopping. */
  void tag(Manifest manifest, String tag);

  /** The tags that start with {@code prefix}. */
  List<String> tags(String prefix);

  /**
   * For {@link Referrers}: at least those of {@code subject}, or empty if this store keeps no list.
   */
  Optional<List<Descriptor>> findReferrers(Digest subject);

  /** For {@link Referrers}: stores a manifest, and says whether the store itself now lists it. */
  boolean putReferrer(Manifest manifest);

  /** Whether {@link #putBlob} can be skipped. A registry is asked with the right to push. */
  boolean hasBlob(Descriptor blob);

  /** Streams a blob. If the content does not match {@code blob}, the last read fails. */
  InputStream openBlob(Descriptor blob);

  /** Reads a document of up to 4 MB. {@code what} names it in error messages. */
  default byte[] readBlob(Descriptor blob, String what) {
    Documents.checkSize(blob.size(), what);
    try (InputStream stream = openBlob(blob)) {
      return stream.readAllBytes();
    } catch (IOException e) {
      throw Failure.io("read " + what, e);
    }
  }

  /** Stores a blob whole or not at all. {@code content} is opened again for each attempt. */
  void putBlob(Descriptor blob, Supplier<InputStream> content);

  default Descriptor putBlob(String mediaType, byte[] content) {
    Descriptor blob = Descriptor.of(mediaType, content);
    if (!hasBlob(blob)) {
      putBlob(blob, () -> new ByteArrayInputStream(content));
    }
    return blob;
  }

  /** Tries to take a blob from {@code source} without moving its bytes. */
  default boolean mountBlob(Descriptor blob, Store source) {
    return false;
  }

  /** Whether it took a login that Ingot got from a cloud provider, which an engine lacks. */
  default boolean usedCloudLogin() {
    return false;
  }

  /** Reads a manifest that must exist. */
  default Manifest manifest(Digest digest) {
    return findManifest(digest)
        .orElseThrow(() -> new Unavailable(reference().withDigest(digest) + " was not found"));
  }
}
