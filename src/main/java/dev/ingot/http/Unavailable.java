package dev.ingot.http;

import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import org.jspecify.annotations.Nullable;

/**
 * An image is not found, or its registry cannot be reached, so another source is worth trying. A
 * refused login, a bad certificate and corrupt content are plain failures.
 */
public final class Unavailable extends Failure {
  private static final long serialVersionUID = 1;

  public Unavailable(String message) {
    this(message, null);
  }

  Unavailable(String message, @Nullable Throwable cause) {
    super(FailureKind.ENVIRONMENT, message, cause);
  }

  /** True if the registry did not respond, and false if it said that it has no such image. */
  public boolean unreachable() {
    return getCause() != null;
  }
}
