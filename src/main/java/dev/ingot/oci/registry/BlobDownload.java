package dev.ingot.oci.registry;

import dev.ingot.http.Request;
import dev.ingot.http.Response;
import dev.ingot.http.Retries;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.RegistryReference;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** A blob from a registry. If the connection breaks, the download resumes where it stopped. */
final class BlobDownload extends InputStream {
  /** This much progress resets the retry count, so a long download survives a poor connection. */
  private static final long RESET_AFTER_BYTES = 1 << 20;

  private final RegistryClient client;
  private final Descriptor blob;
  private final String action;
  private Retries.Backoff backoff;
  private @Nullable Response response;
  private long position;
  private long resetAt;
  private boolean ended;
  private boolean silentBefore;

  BlobDownload(RegistryClient client, RegistryReference repository, Descriptor blob) {
    this.client = client;
    this.blob = blob;
    this.action = "read blob " + blob.digest() + " of " + repository;
    this.backoff = client.retries().backoff(action);
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    while (!ended) {
      try {
        int count = connected().body().read(buffer, offset, length);
        if (count < 0 && position < blob.size()) {
          throw new EOFException("it ended after %d of %d bytes".formatted(position, blob.size()));
        }
        position += Math.max(count, 0);
        ended = count < 0;
        return count;
      } catch (IOException e) {
        close();
        if (position > 0 && position >= blob.size()) {
          break;
        }
        silentBefore |= position == 0 && e instanceof SocketTimeoutException;
        if (position - resetAt >= RESET_AFTER_BYTES) {
          resetAt = position;
          backoff = client.retries().backoff(action);
        }
        backoff.waitOrGiveUp(e);
      }
    }
    ended = true;
    return -1;
  }

  private Response connected() throws IOException {
    if (response != null) {
      return response;
    }
    Request whole = client.request("GET", "blobs/" + blob.digest());
    // The longer wait would also apply to a download that stalls, so the first attempt goes
    // without.
    Request request =
        position == 0
            ? whole.waitingForFetchOf(silentBefore ? blob.size() : 0)
            : whole.withHeader("Range", "bytes=" + position + "-");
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
