package dev.ingot.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ingot.system.Streams;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/** A request's body that gives up when the server stops reading: a socket's writes never do. */
final class WatchedEntity extends AbstractHttpEntity {
  private final Request.Body body;
  private final Duration limit;
  private final Runnable abort;
  private volatile boolean stalled;

  WatchedEntity(Request.Body body, Duration limit, Runnable abort) {
    super(body.mediaType(), null);
    this.body = body;
    this.limit = limit;
    this.abort = abort;
  }

  boolean stalled() {
    return stalled;
  }

  @Override
  public void writeTo(OutputStream socket) throws IOException {
    try (InputStream content = getContent()) {
      Streams.copy(
          content,
          new FilterOutputStream(socket) {
            @Override
            public void write(byte[] buffer, int offset, int length) throws IOException {
              CompletableFuture<Boolean> written = watch();
              try {
                socket.write(buffer, offset, length);
              } finally {
                written.complete(true);
              }
            }
          });
    }
  }

  private CompletableFuture<Boolean> watch() {
    CompletableFuture<Boolean> written = new CompletableFuture<>();
    var unused =
        written
            .completeOnTimeout(false, limit.toMillis(), MILLISECONDS)
            .thenAccept(
                inTime -> {
                  if (!inTime) {
                    stalled = true;
                    abort.run();
                  }
                });
    return written;
  }

  @Override
  public InputStream getContent() {
    return body.content().get();
  }

  @Override
  public long getContentLength() {
    return body.size();
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public boolean isStreaming() {
    return false;
  }

  @Override
  public void close() {}
}
