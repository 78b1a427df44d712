package dev.ingot.builder.overlay;

import dev.ingot.builder.plan.Entry;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.Inode;
import dev.ingot.profile.ImageFile.Owner;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import dev.ingot.yaml.SourceLocation;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Turns entries into a layer's content. A layer's directories replace what lies below them, so each
 * entry goes where the base's links lead, and each directory on its way is repeated with the base's
 * mode.
 */
final class Placement {
  private final FileIndex base;
  private final SourceLocation location;
  private final SortedMap<String, Entry> placed = new TreeMap<>();

  Placement(FileIndex base, SourceLocation location) {
    this.base = base;
    this.location = location;
  }

  void add(Entry entry) {
    String parent = FileIndex.parentOf(entry.path());
    String directory = base.resolve(parent);
    String path = directory + entry.path().substring(parent.length());
    addDirectories(directory, entry.path(), Owner.ROOT);
    boolean overDirectory =
        placed.containsKey(path)
            ? isDirectory(placed.get(path))
            : base.at(path).filter(Inode::isDirectory).isPresent();
    if (overDirectory && !isDirectory(entry)) {
      throw refusal(entry.path(), path + " is a directory");
    }
    placed.put(path, new Entry(path, entry.content(), entry.mode(), entry.owner()));
  }

  /** Makes a directory, unless it is there. */
  void need(String directory, Owner owner) {
    String path = base.resolve(directory);
    if (base.at(path).filter(Inode::isDirectory).isEmpty()) {
      addDirectories(path, directory, owner);
    }
  }

  /** Each directory comes before its content. */
  List<Entry> entries() {
    return List.copyOf(placed.values());
  }

  private void addDirectories(String deepest, String purpose, Owner ownerIfNew) {
    for (String path = deepest; !path.isEmpty(); path = FileIndex.parentOf(path)) {
      Optional<Inode> existing = base.at(path);
      Entry earlier = placed.get(path);
      if (earlier != null
          ? !isDirectory(earlier)
          : !existing.map(Inode::isDirectory).orElse(true)) {
        throw refusal(purpose, path + " is not a directory");
      }
      int mode = existing.orElse(Inode.PLAIN_DIRECTORY).mode();
      Owner owner =
          existing.map(directory -> new Owner(directory.uid(), directory.gid())).orElse(ownerIfNew);
      placed.putIfAbsent(path, new Entry(path, new Entry.Directory(), mode, owner));
    }
  }

  private static boolean isDirectory(Entry entry) {
    return entry.content() instanceof Entry.Directory;
  }

  private Failure refusal(String path, String cause) {
    return Failure.image(
        "%s: cannot lay %s: in the image, %s".formatted(location, path, Text.printable(cause)));
  }
}
