package dev.ingot.profile;

import dev.ingot.yaml.SourceLocation;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Something that a profile lays into the image.
 *
 * @param path absolute and normalised, never "/"
 * @param early whether it joins the foundation, before its steps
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

  /** A file or a directory beside the profile, which for a shipped one is inside the jar. */
  public record Copy(Path source) implements Content {}

  /** Numbers, as names could be looked up only by running the image. */
  public record Owner(int uid, int gid) {
    public static final Owner ROOT = new Owner(0, 0);
  }
}
