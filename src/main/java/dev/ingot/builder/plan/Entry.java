package dev.ingot.builder.plan;

import dev.ingot.profile.ImageFile.Owner;
import java.nio.file.Path;

/**
 * One thing to lay into an image. Its parents are not implied: those that exist stay as they are.
 *
 * @param path absolute and normalised
 */
public record Entry(String path, Content content, int mode, Owner owner) {
  /** What goes at the path. */
  public sealed interface Content {}

  public record Text(String text) implements Content {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record Bytes(byte[] bytes) implements Content {}

  /** A regular file, read only when the entry is laid. */
  record Copy(Path source) implements Content {}

  record Link(String target) implements Content {}

  public record Directory() implements Content {}
}
