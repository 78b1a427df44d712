package dev.ingot.system;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends a command. The message is for users: the attempted action, the cause, the next step. */
public class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final FailureKind kind;

  public Failure(FailureKind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static Failure image(String message) {
    return new Failure(FailureKind.IMAGE, message, null);
  }

  public static Failure input(String message) {
    return new Failure(FailureKind.INPUT, message, null);
  }

  public static Failure environment(String message) {
    return new Failure(FailureKind.ENVIRONMENT, message, null);
  }

  /** For a caught InterruptedException. Sets the thread's interrupt flag again. */
  public static Failure interrupted() {
    Thread.currentThread().interrupt();
    return environment("interrupted");
  }

  /** Parses user input, and prefixes any failure with its {@code source}, such as an option. */
  public static <T> T reading(String source, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (Failure e) {
      throw input(source + ": " + e.getMessage());
    }
  }

  /** Reads "cannot ACTION: reason", as in {@code io("write " + file, e)}. */
  public static Failure io(String action, IOException cause) {
    return new Failure(FailureKind.ENVIRONMENT, "cannot " + action + ": " + reason(cause), cause);
  }

  /** A readable cause. The message of Java's file exceptions is only a path. */
  public static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileAlreadyExistsException || cause instanceof NotDirectoryException) {
      return cause.getMessage() + " is in the way";
    }
    return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }

  public FailureKind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
