package dev.ingot.oci.registry;

import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Retries;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.VerifiedStream;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Uploads one blob. Every registry takes a blob in a single request, but some limit the size or the
 * duration of a request, so chunks are the fallback. Few registries can resume an upload, so every
 * attempt starts from the first byte.
 */
final class BlobUpload {

  private static final String BINARY = "application/octet-stream";

  /** The most that GHCR takes. */
  private static final int CHUNK_BYTES = 4 << 20;

  /** A chunk is held in memory. ECR asks for 10 MB. */
  private static final int MAX_CHUNK_BYTES = 16 << 20;

  private static final int ATTEMPTS_BEFORE_CHUNKS = 2;

  private final RegistryClient client;
  private final Descriptor blob;
  private final Supplier<InputStream> content;
  private final String action;
  private int attempts;
  private Optional<String> tooLarge = Optional.empty();

  BlobUpload(
      RegistryClient client,
      RegistryReference repository,
      Descriptor blob,
      Supplier<InputStream> content) {
    this.client = client;
    this.blob = blob;
    this.content = () -> new VerifiedStream(content.get(), blob, repository);
    this.action =
        "push to %s (blob %s, %s)".formatted(repository, blob.digest(), Text.bytes(blob.size()));
  }

  static boolean isStored(RegistryClient client, Descriptor blob, String action)
      throws IOException {
    Request request = client.request("HEAD", "blobs/" + blob.digest());
    try (Response response = client.send(request, client.writing(), action)) {
      return response.succeeded();
    }
  }

  void run() {
    boolean unused = client.retries().run(action, this::attempt);
  }

  private boolean attempt() throws IOException {
    // An upload whose answer was lost has often been stored anyway.
    if (attempts++ > 0 && isStored(client, blob, action)) {
      return true;
    }
    // The failures may have had another cause, so every other attempt is still in one request.
    boolean keepsFailing = attempts > ATTEMPTS_BEFORE_CHUNKS && attempts % 2 == 1;
    if (tooLarge.isEmpty() && keepsFailing && blob.size() > CHUNK_BYTES && tryChunks()) {
      return true;
    }
    if (tooLarge.isEmpty() && inOneRequest()) {
      return true;
    }
    Optional<String> refusal = inChunks();
    if (refusal.isPresent()) {
      throw Failure.environment(
          "cannot %s: %s, and in chunks, %s.\nRaise the limit of the registry or its proxy, or make that layer smaller."
              .formatted(action, tooLarge.orElseThrow(), refusal.get()));
    }
    return true;
  }

  private boolean tryChunks() throws IOException {
    try {
      return inChunks().isEmpty();
    } catch (Failure refusal) {
      return false; // If it was not about chunks, the single request meets it too.
    }
  }

  /** False if the blob is too large for that. */
  private boolean inOneRequest() throws IOException {
    Request put = finishing(start()).withBody(new Request.Body(BINARY, blob.size(), content));
    try (Response finished = send(put)) {
      if (finished.status() == 413) {
        tooLarge = Optional.of(finished.describe());
        return false;
      }
      if (finished.status() == 404 || finished.status() == 416) { // It lost track of the upload.
        throw new Retries.RetryableResponse(finished);
      }
      finished.requireSuccess(action);
      return true;
    }
  }

  /** Returns the registry's refusal, if there is one. */
  private Optional<String> inChunks() throws IOException {
    Response last = start();
    int size = chunkBytes(last);
    try (InputStream in = content.get()) {
      long sent = 0;
      for (byte[] chunk = in.readNBytes(size); chunk.length > 0; chunk = in.readNBytes(size)) {
        Request patch =
            client
                .following("PATCH", last, "")
                .withHeader("Content-Range", sent + "-" + (sent + chunk.length - 1))
                .withBody(BINARY, chunk);
        sent += chunk.length;
        last = send(patch);
        last.close();
        if (last.status() == 404) {
          throw new Retries.RetryableResponse(last);
        }
        if (!last.succeeded()) {
          return Optional.of(last.describe());
        }
        // Some registries drop a chunk and report success, and not all of them check the digest.
        String range = last.header("Range").orElse("");
        if (!range.isEmpty() && !range.endsWith("-" + (sent - 1)) && !range.endsWith("-" + sent)) {
          return Optional.of("it did not keep all that it was sent");
        }
      }
    }
    try (Response finished = send(finishing(last).waitingForFetchOf(blob.size()))) {
      return finished.succeeded() ? Optional.empty() : Optional.of(finished.describe());
    }
  }

  private static int chunkBytes(Response started) {
    int least =
        started
            .header("OCI-Chunk-Min-Length")
            .filter(value -> value.matches("[0-9]{1,9}"))
            .map(Integer::parseInt)
            .orElse(0);
    return Math.max(CHUNK_BYTES, Math.min(least, MAX_CHUNK_BYTES));
  }

  private Response start() throws IOException {
    try (Response started = send(client.request("POST", "blobs/uploads/"))) {
      started.requireSuccess(action);
      return started;
    }
  }

  private Request finishing(Response last) {
    return client.following("PUT", last, "digest=" + blob.digest());
  }

  private Response send(Request request) throws IOException {
    return client.send(request, client.writing(), action);
  }
}
