package dev.ingot.profile;

import dev.ingot.yaml.SourceLocation;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A file or directory that a profile adds to the image.
 *
 * @param path absolute and normalised, never "/"
 * @param early whether it is added to the foundation, before the build steps run
 */
public record ImageFile(
    String path,
    Content content,
    Optional<Integer> mode,
    Owner owner,
    boolean early,
    SourceLocation location) {

  /** What goes at the path. */
  public sealed interface Content {}

  /** Text written in the profile. */
  public record Text(String text) implements Content {}

  /** A file or directory to copy. For a shipped profile, it is inside the jar. */
  public record Copy(Path source) implements Content {}

  /** Numeric IDs, because looking up a name would require running the image. */
  public record Owner(int uid, int gid) {
    public static final Owner ROOT = new Owner(0, 0);
  }
}
