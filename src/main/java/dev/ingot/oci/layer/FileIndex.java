package dev.ingot.oci.layer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.system.Progress;
import dev.ingot.system.Streams;
import dev.ingot.system.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;

/**
 * What an image's file system looks like, without its content: every directory and link, the names
 * of the files near its top, and the bytes of a few. No path in it leads out of the image.
 */
public final class FileIndex {
  private static final int MAX_LINKS = 40;

  private final NavigableMap<String, Inode> inodes;

  private FileIndex(NavigableMap<String, Inode> inodes) {
    this.inodes = inodes;
  }

  /** Applies the layers in order, lowest first. */
  public static FileIndex of(List<LayerListing> layers) {
    FileIndex fileIndex = new FileIndex(new TreeMap<>());
    layers.forEach(fileIndex::apply);
    return fileIndex;
  }

  /** Streams each layer once, and refuses one that does not match its digest. */
  public static FileIndex of(StoredImage image, Progress progress) {
    return of(listLayers(image, "Reading the base", progress, LayerListing::read));
  }

  static List<LayerListing> listLayers(
      StoredImage image,
      String title,
      Progress progress,
      IOFunction<InputStream, LayerListing> reader) {
    List<Descriptor> layers = image.manifest().layers();
    List<Descriptor> distinct =
        layers.stream()
            .distinct()
            .sorted(Comparator.comparingLong(Descriptor::size).reversed())
            .toList();
    Map<Descriptor, LayerListing> listings = new ConcurrentHashMap<>();
    long total = distinct.stream().mapToLong(Descriptor::size).sum();
    try (Progress.Transfer transfer = progress.transfer(title, total);
        Workers workers = new Workers(Copier.PARALLEL_BLOBS)) {
      workers.forEach(
          distinct, layer -> listings.put(layer, list(image.store(), layer, transfer, reader)));
    }
    return layers.stream().map(layer -> requireNonNull(listings.get(layer))).toList();
  }

  /** Reads what {@link #bytes} wrote, or fails. */
  public static FileIndex parse(byte[] bytes, String key) throws IOException {
    return new FileIndex(FileIndexFormat.read(bytes, key));
  }

  /**
   * Serialises the index, with the content of only {@code files}. Parsing needs the same {@code
   * key}.
   */
  public byte[] bytes(String key, List<String> files) {
    Set<String> wanted = files.stream().map(this::resolve).collect(Collectors.toSet());
    return FileIndexFormat.write(inodes, key, wanted);
  }

  /** Looks up a path without following symbolic links. */
  public Optional<Inode> at(String realPath) {
    return Optional.ofNullable(inodes.get(realPath));
  }

  /** The index's own copy of a path if it has one, so that memory holds the text only once. */
  public String intern(String realPath) {
    String own = inodes.ceilingKey(realPath);
    return own != null && own.equals(realPath) ? own : realPath;
  }

  /** What a program would open at {@code path}. */
  public Optional<Inode> find(String path) {
    return at(resolve(path));
  }

  /** The path with every link followed, as far as it exists. "" is the root. */
  public String resolve(String path) {
    List<String> remaining = new ArrayList<>(List.of(path.split("/", -1)));
    String real = "";
    int links = 0;
    while (!remaining.isEmpty()) {
      String name = remaining.remove(0);
      Inode next = inodes.get(real + "/" + name);
      if (name.equals("..")) {
        real = parentOf(real);
      } else if (next != null && next.type() == Inode.Type.LINK) {
        if (++links > MAX_LINKS) {
          throw Failure.image("the base image has a loop of symbolic links in " + path);
        }
        real = next.target().startsWith("/") ? "" : real;
        remaining.addAll(0, List.of(next.target().split("/", -1)));
      } else if (!name.isEmpty() && !name.equals(".")) {
        real = real + "/" + name;
      }
    }
    return real;
  }

  /** The symbolic links, by the real path that each leads to. */
  public Multimap<String, String> linksByTarget() {
    Multimap<String, String> links = ArrayListMultimap.create();
    for (Map.Entry<String, Inode> entry : inodes.entrySet()) {
      try {
        if (entry.getValue().type() == Inode.Type.LINK) {
          links.put(resolve(entry.getKey()), entry.getKey());
        }
      } catch (Failure loop) {
        // It leads nowhere.
      }
    }
    return links;
  }

  /** Returns "" for the root and its direct children. */
  public static String parentOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  private void apply(LayerListing layer) {
    layer.emptied().forEach(directory -> below(directory).clear());
    layer.removed().forEach(this::remove);
    inodes.keySet().stream().filter(layer::hasDeepFileAt).toList().forEach(this::remove);
    layer.inodes().forEach(this::put);
  }

  private void put(String path, Inode inode) {
    if (path.isEmpty()) {
      return;
    }
    String parent = parentOf(path);
    if (!parent.isEmpty() && at(parent).filter(Inode::isDirectory).isEmpty()) {
      put(parent, Inode.PLAIN_DIRECTORY); // As in overlayfs, it hides a link of a lower layer.
    }
    Inode replaced = inodes.put(path, inode);
    if (replaced != null && replaced.isDirectory() && !inode.isDirectory()) {
      below(path).clear();
    }
  }

  private void remove(String path) {
    inodes.remove(path);
    below(path).clear();
  }

  private Map<String, Inode> below(String directory) {
    return inodes.subMap(directory + "/", directory + (char) ('/' + 1));
  }

  private static LayerListing list(
      Store store,
      Descriptor layer,
      Progress.Transfer transfer,
      IOFunction<InputStream, LayerListing> reader) {
    try (InputStream blob = Streams.metered(store.openBlob(layer), transfer::advance)) {
      try {
        return reader.apply(blob);
      } finally {
        // A wrong digest, the likeliest cause of any failure, is detected only at the end.
        IOUtils.consume(blob);
      }
    } catch (IOException e) {
      throw Failure.io("read the layer " + layer.digest() + " of " + store.reference(), e);
    }
  }
}
