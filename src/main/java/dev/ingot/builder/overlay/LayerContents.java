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
 * Turns entries into a layer's content. A directory in a layer replaces whatever the base has at
 * that path. So each path is resolved through the base's links, and each parent directory is
 * repeated with the base's mode and owner.
 */
final class LayerContents {
  private final FileIndex base;
  private final SourceLocation location;
  private final SortedMap<String, Entry> entries = new TreeMap<>();

  LayerContents(FileIndex base, SourceLocation location) {
    this.base = base;
    this.location = location;
  }

  void add(Entry entry) {
    String parent = FileIndex.parentOf(entry.path());
    String directory = base.resolve(parent);
    String path = directory + entry.path().substring(parent.length());
    addDirectories(directory, entry.path(), Owner.ROOT);
    boolean overDirectory =
        entries.containsKey(path)
            ? entries.get(path).isDirectory()
            : base.at(path).filter(Inode::isDirectory).isPresent();
    if (overDirectory && !entry.isDirectory()) {
      throw cannotAdd(entry.path(), path + " is a directory");
    }
    entries.put(path, new Entry(path, entry.content(), entry.mode(), entry.owner()));
  }

  /** Creates a directory unless it exists. */
  void ensureDirectory(String directory, Owner owner) {
    String path = base.resolve(directory);
    if (base.at(path).filter(Inode::isDirectory).isEmpty()) {
      addDirectories(path, directory, owner);
    }
  }

  /** Each directory comes before its content. */
  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  private void addDirectories(String deepest, String requested, Owner ownerIfNew) {
    for (String path = deepest; !path.isEmpty(); path = FileIndex.parentOf(path)) {
      Optional<Inode> existing = base.at(path);
      Entry earlier = entries.get(path);
      if (earlier != null
          ? !earlier.isDirectory()
          : !existing.map(Inode::isDirectory).orElse(true)) {
        throw cannotAdd(requested, path + " is not a directory");
      }
      int mode = existing.orElse(Inode.PLAIN_DIRECTORY).mode();
      Owner owner =
          existing.map(directory -> new Owner(directory.uid(), directory.gid())).orElse(ownerIfNew);
      entries.putIfAbsent(path, new Entry(path, new Entry.Directory(), mode, owner));
    }
  }

  private Failure cannotAdd(String path, String cause) {
    return Failure.image(
        "%s: cannot add %s: in the image, %s".formatted(location, path, Text.printable(cause)));
  }
}
