package dev.ingot.oci.registry;

import dev.ingot.http.Http;
import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Retries;
import dev.ingot.http.Timeouts;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.UnknownMediaType;
import dev.ingot.oci.store.VerifiedStream;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One repository of a registry, by the OCI distribution specification. */
public final class RegistryStore implements Store {
  private static final String ACCEPTED = String.join(", ", MediaTypes.MANIFESTS);

  private final RegistryReference repository;
  private final Reference origin;
  private final Retries retries;
  private final RegistryClient client;

  /** {@code origin} is the repository that this one mirrors, or else this one. */
  public RegistryStore(
      RegistryReference repository,
      Reference origin,
      Invocation invocation,
      Http http,
      Timeouts timeouts) {
    this.repository = repository;
    this.origin = origin;
    this.retries = new Retries(invocation, timeouts);
    this.client = new RegistryClient(repository, invocation, http, retries);
  }

  @Override
  public RegistryReference reference() {
    return repository;
  }

  @Override
  public Reference origin() {
    return origin;
  }

  @Override
  public Optional<Manifest> findManifest(String tag) {
    return getManifest(repository.withTag(tag));
  }

  @Override
  public Optional<Manifest> findManifest(Digest digest) {
    return getManifest(repository.withDigest(digest));
  }

  @Override
  public Optional<Manifest> findDefaultManifest() {
    return findManifest("latest");
  }

  @Override
  public void putManifest(Manifest manifest) {
    putManifest(manifest, repository.withDigest(manifest.digest()));
  }

  @Override
  public void tag(Manifest manifest, String tag) {
    putManifest(manifest, repository.withTag(tag));
  }

  @Override
  public List<String> tags(String prefix) {
    return new RegistryLists(repository, client).tags(prefix);
  }

  @Override
  public Optional<List<Descriptor>> findReferrers(Digest subject) {
    return new RegistryLists(repository, client).referrers(subject);
  }

  @Override
  public boolean putReferrer(Manifest manifest) {
    return putManifest(manifest, repository.withDigest(manifest.digest()));
  }

  @Override
  public boolean hasBlob(Descriptor blob) {
    return retries.run(pushing(), () -> BlobUpload.isStored(client, blob, pushing()));
  }

  @Override
  public InputStream openBlob(Descriptor blob) {
    return new VerifiedStream(new BlobDownload(client, repository, blob), blob, repository);
  }

  @Override
  public void putBlob(Descriptor blob, Supplier<InputStream> content) {
    new BlobUpload(client, repository, blob, content).run();
  }

  @Override
  public boolean mountBlob(Descriptor blob, Store source) {
    if (!(source.reference() instanceof RegistryReference from)
        || !from.registry().equals(repository.registry())) {
      return false;
    }
    try {
      return retries.run(pushing(), () -> mountOnce(blob, from));
    } catch (Unavailable e) {
      throw e;
    } catch (Failure e) {
      return false; // Our login here may not cover the source. If it is bad, the upload says so.
    }
  }

  @Override
  public boolean usedCloudLogin() {
    return client.usedCloudLogin();
  }

  private boolean mountOnce(Descriptor blob, RegistryReference from) throws IOException {
    String path = "blobs/uploads/?mount=" + blob.digest() + "&from=" + from.repository();
    Request request = client.request("POST", path);
    try (Response response = client.send(request, client.mountingFrom(from), pushing())) {
      if (response.status() == 202 && response.header("Location").isPresent()) {
        cancel(client.following("DELETE", response, ""));
      }
      return response.status() == 201;
    }
  }

  /** A mount that is declined starts an upload instead, which would linger. */
  private void cancel(Request upload) {
    try {
      client.send(upload, client.writing(), pushing()).close();
    } catch (IOException | Failure e) {
      // The registry removes it eventually.
    }
  }

  private Optional<Manifest> getManifest(RegistryReference name) {
    String action = "read " + name;
    return retries.run(action, () -> getManifestOnce(name, action));
  }

  private Optional<Manifest> getManifestOnce(RegistryReference name, String action)
      throws IOException {
    Request request = client.request("GET", pathOf(name)).withHeader("Accept", ACCEPTED);
    // Artifactory answers 403 for a tag that it does not have.
    Optional<Response> answer =
        client.sendUnless(
            refused ->
                refused.isForbidden()
                    && name.tag()
                        .filter(new RegistryLists(repository, client)::rulesOut)
                        .isPresent(),
            request,
            client.reading(),
            action);
    if (answer.isEmpty()) {
      return Optional.empty();
    }
    try (Response response = answer.get()) {
      if (response.status() == 404) {
        return Optional.empty();
      }
      response.requireSuccess(action);
      byte[] bytes = Documents.read(response.body(), "the manifest of " + name);
      Manifest manifest = Manifest.parse(bytes, name.toString());
      Digest expected = name.digest().or(() -> digestIn(response)).orElse(manifest.digest());
      manifest.verified(expected, name.toString());
      String served = response.header("Content-Type").orElse("").replaceFirst(" *;.*", "");
      if (MediaTypes.MANIFESTS.contains(served) && !served.equals(manifest.mediaType())) {
        throw Failure.environment(
            "cannot %s: it is served as %s, but is %s"
                .formatted(action, served, manifest.mediaType()));
      }
      return Optional.of(manifest);
    }
  }

  /** True if the registry lists it among the referrers of its subject. */
  private boolean putManifest(Manifest manifest, RegistryReference name) {
    String action = "write " + name;
    try {
      return retries.run(action, () -> putManifestOnce(manifest, name, action));
    } catch (Unavailable | UnknownMediaType e) {
      throw e;
    } catch (Failure refusal) {
      // Where tags are immutable, even a repeat is refused, though there is nothing left to do.
      if (!getManifest(name).map(Manifest::digest).equals(Optional.of(manifest.digest()))) {
        throw refusal;
      }
      return false;
    }
  }

  private boolean putManifestOnce(Manifest manifest, RegistryReference name, String action)
      throws IOException {
    Request request =
        client.request("PUT", pathOf(name)).withBody(manifest.mediaType(), manifest.bytes());
    try (Response response = client.send(request, client.writing(), action)) {
      // A blob can seem missing for a moment while another client uploads the same one.
      if (response.errorContains("BLOB_UNKNOWN") || response.errorContains("DIGEST_INVALID")) {
        throw new Retries.RetryableResponse(response);
      }
      if (response.errorContains(UnknownMediaType.DETAIL)) {
        throw new UnknownMediaType(response.unexpected(action).getMessage());
      }
      response.requireSuccess(action);
      Digest stored = digestIn(response).orElse(manifest.digest());
      if (!stored.equals(manifest.digest())) {
        throw Failure.environment(
            "cannot %s: the registry changed the manifest from %s to %s"
                .formatted(action, manifest.digest(), stored));
      }
      return response.header("OCI-Subject").isPresent();
    }
  }

  private String pushing() {
    return "push to " + repository;
  }

  private static String pathOf(RegistryReference name) {
    return "manifests/" + name.digest().map(Digest::toString).or(name::tag).orElseThrow();
  }

  private static Optional<Digest> digestIn(Response response) {
    return response
        .header("Docker-Content-Digest")
        .filter(value -> value.matches("sha256:[0-9a-f]{64}"))
        .map(Digest::parse);
  }
}
