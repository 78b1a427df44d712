package dev.ingot.oci;

import dev.ingot.system.Failure;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** An image in an OCI layout: {@code oci:DIR[:TAG][@DIGEST]}. */
public record LayoutReference(Path directory, Optional<String> tag, Optional<Digest> digest)
    implements Reference {
  static final String PREFIX = "oci:";

  public LayoutReference {
    tag.ifPresent(Reference::checkTag);
  }

  public static LayoutReference of(Path directory) {
    return new LayoutReference(directory, Optional.empty(), Optional.empty());
  }

  static LayoutReference parse(String text) {
    ReferenceParts parts = ReferenceParts.split(text.substring(PREFIX.length()));
    if (parts.name().isEmpty()) {
      throw Failure.input("\"%s\" names no directory: expected oci:DIR[:TAG]".formatted(text));
    }
    try {
      return new LayoutReference(Path.of(parts.name()), parts.tag(), parts.digest());
    } catch (InvalidPathException e) {
      throw Failure.input("\"%s\" names no directory: %s".formatted(text, e.getReason()));
    }
  }

  /** Resolves a relative directory against {@code base}. */
  public LayoutReference relativeTo(Path base) {
    return new LayoutReference(base.resolve(directory), tag, digest);
  }

  @Override
  public LayoutReference withTag(String newTag) {
    return new LayoutReference(directory, Optional.of(newTag), Optional.empty());
  }

  @Override
  public LayoutReference withDigest(Digest newDigest) {
    return new LayoutReference(directory, Optional.empty(), Optional.of(newDigest));
  }

  @Override
  public String name() {
    // The slash stops the end of the directory's name from being parsed as a tag.
    boolean ambiguous = String.valueOf(directory.getFileName()).contains(":");
    return PREFIX + directory + (ambiguous ? "/" : "");
  }

  @Override
  public String toString() {
    return new ReferenceParts(name(), tag, digest).toString();
  }
}
