package dev.ingot.http;

import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hc.client5.http.ConnectTimeoutException;

/** Decides which errors from one server are retried, and after what delay. */
public final class Retries {
  private static final int MAX_ATTEMPTS = 6;
  private static final int MAX_STALLS = 2;
  private static final Duration MAX_DELAY = Duration.ofMinutes(2);
  private static final Duration MIN_REPORTED_DELAY = Duration.ofSeconds(1);

  private final Invocation invocation;
  private final Timeouts timeouts;
  private volatile boolean reached;

  /** Work that is safe to repeat. A {@link Failure} from it is final. */
  @FunctionalInterface
  public interface Attempt<T> {
    T run() throws IOException;
  }

  /** A response that reports a temporary problem. */
  public static final class RetryableResponse extends IOException {
    private static final long serialVersionUID = 1;

    private final Duration after;

    public RetryableResponse(Response response) {
      super(response.describe());
      this.after = response.retryAfter().orElse(Duration.ZERO);
    }
  }

  public Retries(Invocation invocation, Timeouts timeouts) {
    this.invocation = invocation;
    this.timeouts = timeouts;
  }

  /** After this call, a refused connection is assumed to be a restart, and is retried. */
  public void markReachable() {
    reached = true;
  }

  /** {@code action} completes "cannot ...". */
  public <T> T run(String action, Attempt<T> attempt) {
    Backoff backoff = backoff(action);
    while (true) {
      invocation.cleanup().throwIfStopping();
      try {
        return attempt.run();
      } catch (IOException e) {
        backoff.waitOrGiveUp(e);
      }
    }
  }

  public Backoff backoff(String action) {
    return new Backoff(action);
  }

  /** Whether either side rejected the other's certificate, which no other attempt would change. */
  public static boolean isBadCertificate(IOException error) {
    return wantsClientCertificate(error)
        || causedBy(error, CertificateException.class)
        || causedBy(error, SSLPeerUnverifiedException.class);
  }

  /** Counts the failed attempts of one operation, and waits longer after each. */
  public final class Backoff {
    private final String action;
    private int attempts;
    private int stalls;

    private Backoff(String action) {
      this.action = action;
    }

    public void waitOrGiveUp(IOException error) {
      invocation.cleanup().throwIfStopping();
      String message = "cannot " + action + ": " + reason(error);
      if (isBadCertificate(error)) {
        throw new Failure(FailureKind.ENVIRONMENT, message, error);
      }
      if (isNotTls(error) || (!reached && isUnreachable(error))) {
        throw new Unavailable(message, error);
      }
      attempts++;
      stalls += causedBy(error, SocketTimeoutException.class) ? 1 : 0;
      if (attempts >= MAX_ATTEMPTS || stalls >= MAX_STALLS) {
        throw new Unavailable(message + ". Gave up after " + attempts + " attempts", error);
      }
      Duration retryAfter =
          error instanceof RetryableResponse answer ? answer.after : Duration.ZERO;
      if (retryAfter.compareTo(MAX_DELAY) > 0) {
        throw new Unavailable(
            message + ". It asks to wait " + retryAfter.toSeconds() + " s", error);
      }
      // The jitter keeps the jobs of a matrix from retrying at the same moment.
      long delay = timeouts.firstDelay().toMillis() << (attempts - 1);
      long millis =
          Math.max(
              retryAfter.toMillis(), delay + ThreadLocalRandom.current().nextLong(delay / 4 + 1));
      if (millis >= MIN_REPORTED_DELAY.toMillis()) {
        invocation.progress().warn(message + ". Trying again in " + millis / 1000 + " s");
      }
      sleep(millis);
    }
  }

  static boolean isUnreachable(IOException error) {
    return error instanceof UnknownHostException
        || error instanceof ConnectException
        || error instanceof NoRouteToHostException
        || error instanceof ConnectTimeoutException
        || String.valueOf(error.getMessage()).contains("Network is unreachable");
  }

  private static boolean wantsClientCertificate(IOException error) {
    return error instanceof SSLException
        && String.valueOf(error.getMessage())
            .matches(".*Received fatal alert: (bad_certificate|certificate_\\w+|unknown_ca).*");
  }

  private static boolean isNotTls(IOException error) {
    return error instanceof SSLException
        && String.valueOf(error.getMessage()).matches("(?i).*unrecognized (SSL|record).*");
  }

  private static String reason(IOException error) {
    if (wantsClientCertificate(error) || error instanceof ClientCertificates.PerhapsRejected) {
      return "the server wants a client certificate that it trusts (%s). Put NAME.cert and NAME.key in ~/.config/containers/certs.d/HOST[:PORT]"
          .formatted(error.getMessage());
    }
    if (isBadCertificate(error)) {
      return "the server's certificate is not trusted (%s). If it uses a private CA, pass --ca FILE"
          .formatted(
              Response.excerpt(String.valueOf(ExceptionUtils.getRootCause(error).getMessage())));
    }
    if (isNotTls(error)) {
      return "the server does not speak TLS. For plain HTTP, pass --insecure-registry HOST";
    }
    if (error instanceof SocketTimeoutException) {
      return "the connection stalled";
    }
    return Failure.reason(error);
  }

  private static boolean causedBy(IOException error, Class<? extends Throwable> type) {
    return ExceptionUtils.indexOfType(error, type) >= 0;
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.environment("interrupted");
    }
  }
}
