package dev.ingot.http;

import dev.ingot.system.Failure;
import dev.ingot.system.Fault;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.ConnectTimeoutException;

/** Decides, for one server, which troubles are worth another attempt, and when. */
public final class Retries {
  private static final int MAX_ATTEMPTS = 6;
  private static final int MAX_STALLS = 2;
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);
  private static final Duration NOTED_PAUSE = Duration.ofSeconds(1);

  private final Invocation invocation;
  private final Timeouts timeouts;
  private volatile boolean reached;

  /** Work that is safe to start over. A {@link Failure} from it is final. */
  @FunctionalInterface
  public interface Attempt<T> {
    T run() throws IOException;
  }

  /** An answer that means "not now". */
  public static final class TryAgain extends IOException {
    private static final long serialVersionUID = 1;

    private final Duration after;

    public TryAgain(Response response) {
      super(response.describe());
      this.after = response.retryAfter().orElse(Duration.ZERO);
    }
  }

  public Retries(Invocation invocation, Timeouts timeouts) {
    this.invocation = invocation;
    this.timeouts = timeouts;
  }

  /** From now on a refused connection is taken for a restart, and waited out. */
  public void serverAnswered() {
    reached = true;
  }

  /** {@code action} completes "cannot ...". */
  public <T> T run(String action, Attempt<T> attempt) {
    Tally tally = tally(action);
    while (true) {
      invocation.cleanup().throwIfStopping();
      try {
        return attempt.run();
      } catch (IOException e) {
        tally.pauseOrGiveUp(e);
      }
    }
  }

  public Tally tally(String action) {
    return new Tally(action);
  }

  public static boolean isBadCertificate(IOException trouble) {
    return causes(trouble).stream()
        .anyMatch(
            it -> it instanceof CertificateException || it instanceof SSLPeerUnverifiedException);
  }

  /** Counts the troubles of one piece of work. */
  public final class Tally {
    private final String action;
    private int attempts;
    private int stalls;

    private Tally(String action) {
      this.action = action;
    }

    public void pauseOrGiveUp(IOException trouble) {
      invocation.cleanup().throwIfStopping();
      String message = "cannot " + action + ": " + reason(trouble);
      if (isBadCertificate(trouble)) {
        throw new Failure(Fault.ENVIRONMENT, message, trouble);
      }
      if (speaksNoTls(trouble) || (!reached && isUnreachable(trouble))) {
        throw new Unavailable(message, trouble);
      }
      attempts++;
      stalls += causes(trouble).stream().anyMatch(SocketTimeoutException.class::isInstance) ? 1 : 0;
      if (attempts >= MAX_ATTEMPTS || stalls >= MAX_STALLS) {
        throw new Unavailable(message + ". Gave up after " + attempts + " attempts", trouble);
      }
      Duration asked = trouble instanceof TryAgain answer ? answer.after : Duration.ZERO;
      if (asked.compareTo(LONGEST_PAUSE) > 0) {
        throw new Unavailable(message + ". It asks to wait " + asked.toSeconds() + " s", trouble);
      }
      // The jitter keeps the jobs of a matrix from coming back all at once.
      long backOff = timeouts.firstPause().toMillis() << (attempts - 1);
      long millis =
          Math.max(
              asked.toMillis(), backOff + ThreadLocalRandom.current().nextLong(backOff / 4 + 1));
      if (millis >= NOTED_PAUSE.toMillis()) {
        invocation.progress().warn(message + ". Trying again in " + millis / 1000 + " s");
      }
      sleep(millis);
    }
  }

  static boolean isUnreachable(IOException trouble) {
    return trouble instanceof UnknownHostException
        || trouble instanceof ConnectException
        || trouble instanceof NoRouteToHostException
        || trouble instanceof ConnectTimeoutException
        || String.valueOf(trouble.getMessage()).contains("Network is unreachable");
  }

  private static boolean speaksNoTls(IOException trouble) {
    return trouble instanceof SSLException
        && String.valueOf(trouble.getMessage()).matches("(?i).*unrecognized (SSL|record).*");
  }

  private static String reason(IOException trouble) {
    if (isBadCertificate(trouble)) {
      List<Throwable> causes = causes(trouble);
      return "the server's certificate is not trusted (%s). If its root is your own, pass --ca FILE"
          .formatted(Response.excerpt(String.valueOf(causes.get(causes.size() - 1).getMessage())));
    }
    if (speaksNoTls(trouble)) {
      return "the server does not speak TLS. For plain HTTP, pass --insecure-registry HOST";
    }
    if (trouble instanceof SocketTimeoutException) {
      return "the connection stalled";
    }
    return Failure.reason(trouble);
  }

  private static List<Throwable> causes(Throwable trouble) {
    return Stream.iterate(trouble, Objects::nonNull, Throwable::getCause).toList();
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
