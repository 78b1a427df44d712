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

  private final Fault fault;

  public Failure(Fault fault, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.fault = fault;
  }

  public static Failure image(String message) {
    return new Failure(Fault.IMAGE, message, null);
  }

  public static Failure input(String message) {
    return new Failure(Fault.INPUT, message, null);
  }

  public static Failure environment(String message) {
    return new Failure(Fault.ENVIRONMENT, message, null);
  }

  /** Reads what the user gave at {@code place}, such as an option, and names that in a failure. */
  public static <T> T reading(String place, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (Failure e) {
      throw input(place + ": " + e.getMessage());
    }
  }

  /** Reads "cannot ACTION: reason", as in {@code io("write " + file, e)}. */
  public static Failure io(String action, IOException cause) {
    return new Failure(Fault.ENVIRONMENT, "cannot " + action + ": " + reason(cause), cause);
  }

  /** The cause in words. Java's file exceptions give only a path as their message. */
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

  public Fault fault() {
    return fault;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
