package dev.ingot.oci.registry;

import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Retries;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.RegistryReference;
import dev.ingot.system.BulkInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A blob from a registry. When the connection breaks, it goes on from the byte it had reached. */
final class BlobDownload extends BulkInputStream {
  /** After this much, earlier troubles are forgiven, so a long download outlasts a poor line. */
  private static final long HEADWAY_BYTES = 1 << 20;

  private final RegistryClient client;
  private final Descriptor blob;
  private final String action;
  private Retries.Tally troubles;
  private @Nullable Response response;
  private long position;
  private long forgivenAt;

  BlobDownload(RegistryClient client, RegistryReference repository, Descriptor blob) {
    this.client = client;
    this.blob = blob;
    this.action = "read blob " + blob.digest() + " of " + repository;
    this.troubles = client.retries().tally(action);
  }

  @Override
  protected int readSome(byte[] buffer, int offset, int length) {
    while (true) {
      try {
        int count = connected().body().read(buffer, offset, length);
        if (count < 0 && position < blob.size()) {
          throw new EOFException("it ended after %d of %d bytes".formatted(position, blob.size()));
        }
        position += Math.max(count, 0);
        return count;
      } catch (IOException e) {
        close();
        if (position > 0 && position >= blob.size()) {
          return -1;
        }
        if (position - forgivenAt >= HEADWAY_BYTES) {
          forgivenAt = position;
          troubles = client.retries().tally(action);
        }
        troubles.pauseOrGiveUp(e);
      }
    }
  }

  private Response connected() throws IOException {
    if (response != null) {
      return response;
    }
    Request whole = client.request("GET", "blobs/" + blob.digest());
    Request request = position == 0 ? whole : whole.withHeader("Range", "bytes=" + position + "-");
    Response opened = client.send(request, client.reading(), action);
    response = opened;
    if (!opened.succeeded()) {
      close();
      throw opened.unexpected(action);
    }
    if (opened.status() != 206) { // It ignored the range.
      opened.body().skipNBytes(position);
    }
    return opened;
  }

  @Override
  public void close() {
    if (response != null) {
      response.close();
      response = null;
    }
  }
}
