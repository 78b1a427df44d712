package dev.ingot.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ingot.system.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.EntityTemplate;

/** Sends a request body, and aborts if the server stops reading. Socket writes have no time-out. */
final class Upload {
  private final Duration limit;
  private final Runnable abort;
  private volatile boolean stalled;

  Upload(Duration limit, Runnable abort) {
    this.limit = limit;
    this.abort = abort;
  }

  HttpEntity entityFor(Request.Body body) {
    return new EntityTemplate(
        body.size(), ContentType.parse(body.mediaType()), null, socket -> send(body, socket));
  }

  boolean stalled() {
    return stalled;
  }

  private void send(Request.Body body, OutputStream socket) throws IOException {
    byte[] buffer = new byte[Streams.BUFFER_BYTES];
    try (InputStream content = body.content().get()) {
      for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        var unused =
            inTime
                .completeOnTimeout(false, limit.toMillis(), MILLISECONDS)
                .thenAccept(this::abortUnless);
        try {
          socket.write(buffer, 0, count);
        } finally {
          inTime.complete(true);
        }
      }
    }
  }

  private void abortUnless(boolean inTime) {
    if (!inTime) {
      stalled = true;
      abort.run();
    }
  }
}
