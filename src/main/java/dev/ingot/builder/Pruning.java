package dev.ingot.builder;

import dev.ingot.engine.Engine;
import dev.ingot.engine.Engines;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import dev.ingot.system.Text;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Finds what Ingot keeps on this machine only to save time. Results, logs and the images that users
 * named are never among it.
 *
 * @param converted where the images for Apptainer are. The user chooses its parent, so it may hold
 *     their own files too
 */
public record Pruning(Invocation invocation, Engines engines, Path converted) {

  /** The directories of Ingot's cache. It may share its parent with others' files. */
  private static final List<String> CACHES = List.of("known", "used", "bootstrap");

  /** Another run may hold a lock. Without the time of a refresh, older layers would be reused. */
  private static final Pattern CACHED = Pattern.compile("(?!" + Refreshes.KEY + "|.*\\.lock$).*");

  /** Complete, or left by a conversion that was killed. */
  private static final Pattern CONVERTED = Pattern.compile("\\p{XDigit}{64}\\.(sif|\\w{6})");

  /** Something to remove, and how to. */
  public record Item(String title, Runnable removal) {}

  public List<Item> unusedSince(Instant limit) {
    List<Item> items = new ArrayList<>();
    engines.find().ifPresent(engine -> items.addAll(images(engine, limit)));
    Path cache = invocation.environment().cacheDirectory();
    CACHES.forEach(name -> files(cache.resolve(name), CACHED, limit).ifPresent(items::add));
    files(converted, CONVERTED, limit).ifPresent(items::add);
    return items;
  }

  private static List<Item> images(Engine engine, Instant limit) {
    return engine.removableImages().stream()
        .filter(image -> image.lastUsed().isBefore(limit))
        .map(
            image ->
                new Item(
                    "%s from %s (unused for %s)"
                        .formatted(image.name(), engine.kind(), Age.of(image.lastUsed())),
                    () -> engine.removeWithParents(image.name())))
        .toList();
  }

  private static Optional<Item> files(Path directory, Pattern names, Instant limit) {
    File[] old =
        directory
            .toFile()
            .listFiles(
                file ->
                    file.lastModified() < limit.toEpochMilli()
                        && names.matcher(file.getName()).matches());
    if (old == null || old.length == 0) {
      return Optional.empty();
    }
    long bytes = Stream.of(old).filter(File::exists).mapToLong(FileUtils::sizeOf).sum();
    return Optional.of(
        new Item(
            "%s (%s) from %s"
                .formatted(Text.count(old.length, "item"), Text.bytes(bytes), directory),
            () -> Stream.of(old).map(File::toPath).forEach(SafeFiles::deleteTree)));
  }
}
