package dev.ingot.oci.split;

import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.LayerListing;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOBiConsumer;

/** What several layers together do to the file system of a base. */
final class Changes {

  /** What is left of all that the layers added, by path. */
  final NavigableMap<String, AddedFile> added = new TreeMap<>();

  /** The paths at which nothing of the base is left. Some of them are added again. */
  final NavigableSet<String> hidden = new TreeSet<>();

  private final Predicate<String> inBase;
  private final FileIndex index;

  /**
   * {@code inBase} must be true for every path of the base. {@code index} is of the whole image.
   */
  Changes(Predicate<String> inBase, FileIndex index) {
    this.index = index;
    this.inBase = inBase;
  }

  /** Applies the next layer. Its whiteouts affect only what lies below it, wherever they stand. */
  void apply(FileChannel tar) throws IOException {
    forEachHeader(tar, (position, header) -> applyWhiteout(header.path()));
    forEachHeader(
        tar,
        (position, header) -> {
          if (!nameOf(header.path()).startsWith(LayerListing.WHITEOUT)) {
            add(
                header.path(),
                header.isHardLink() ? targetOf(header) : new AddedFile(tar, position, header));
          }
        });
  }

  static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private void applyWhiteout(String path) throws IOException {
    String name = nameOf(path);
    String directory = FileIndex.parentOf(path);
    if (name.equals(LayerListing.OPAQUE)) {
      if (directory.isEmpty()) {
        throw new IOException("a step replaces the whole root directory");
      }
      hide(directory);
    } else if (name.startsWith(LayerListing.WHITEOUT)) {
      String removed = directory + "/" + name.substring(LayerListing.WHITEOUT.length());
      added.remove(removed);
      hide(removed);
    }
  }

  private void add(String path, AddedFile file) {
    AddedFile replaced = added.put(index.intern(path), file);
    if (!file.isDirectory) {
      clearBelow(path);
      hidden.remove(path); // It takes the place of whatever the base has.
    } else if (replaced != null && !replaced.isDirectory) {
      hide(path); // Or it would merge with a directory of the base, which that file had replaced.
    }
  }

  /** A whiteout that hides nothing could show up in its directory. */
  private void hide(String path) {
    clearBelow(path);
    if (inBase.test(path) && !hasHiddenParent(path)) {
      hidden.add(path);
    }
  }

  private boolean hasHiddenParent(String path) {
    String parent = FileIndex.parentOf(path);
    return !parent.isEmpty() && (hidden.contains(parent) || hasHiddenParent(parent));
  }

  private void clearBelow(String directory) {
    String first = directory + "/";
    String afterLast = directory + (char) ('/' + 1);
    added.subMap(first, afterLast).clear();
    hidden.subSet(first, afterLast).clear();
  }

  private AddedFile targetOf(TarHeader link) throws IOException {
    AddedFile target = added.get(LayerListing.normalize(link.target()));
    if (target == null || target.isDirectory) {
      throw new IOException(link.path() + " is a hard link to a file of the base");
    }
    target.isHardLinked = true;
    return target;
  }

  private static void forEachHeader(FileChannel tar, IOBiConsumer<Long, TarHeader> action)
      throws IOException {
    long position = 0;
    for (var found = TarHeader.read(tar, 0);
        found.isPresent();
        found = TarHeader.read(tar, position)) {
      action.accept(position, found.get().header());
      position = found.get().next();
    }
  }
}
