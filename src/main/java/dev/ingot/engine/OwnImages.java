package dev.ingot.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.Digest;
import dev.ingot.system.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The images that Ingot keeps in an engine for itself, and when it last used each. */
public final class OwnImages {

  public static final String FOUNDATION = "localhost/ingot/foundation:";
  static final String IMPORTED = "localhost/ingot/imported:";

  /** Foundations have the first, and finished images the second. */
  private static final Set<String> LABELS = Set.of("dev.ingot.foundation", "dev.ingot.checks");

  private final Path directory;

  /** An image as the engine lists it. {@code digests} are names of the form REPOSITORY@DIGEST. */
  record Listed(
      String id, List<String> tags, List<String> digests, Set<String> labels, Instant created) {}

  /** {@code name} is a tag or, for an image that has none, its id. */
  public record Removable(String name, Instant lastUsed) {}

  OwnImages(Environment environment) {
    this.directory = environment.cacheDirectory().resolve("used");
  }

  /** Engines do not record when an image was used. */
  void noteUse(String name) {
    try {
      if (isOwn(name)) {
        PathUtils.touch(markOf(name));
      }
    } catch (IOException e) {
      // The image's own age stands in.
    }
  }

  /** Ingot's own tags, and the earlier builds that a newer one has left without any name. */
  Stream<Removable> removable(Listed image) {
    boolean isLeftOver =
        image.tags().isEmpty()
            && image.digests().stream().allMatch(name -> name.startsWith("localhost/"))
            && !Collections.disjoint(image.labels(), LABELS);
    if (isLeftOver) {
      return Stream.of(new Removable(image.id(), image.created()));
    }
    return image.tags().stream()
        .filter(OwnImages::isOwn)
        .map(
            tag -> {
              Instant marked = Instant.ofEpochMilli(markOf(tag).toFile().lastModified());
              return new Removable(tag, Collections.max(List.of(marked, image.created())));
            });
  }

  private static boolean isOwn(String name) {
    return name.startsWith(FOUNDATION) || name.startsWith(IMPORTED);
  }

  private Path markOf(String name) {
    return directory.resolve(Digest.of(name.getBytes(UTF_8)).hex());
  }
}
