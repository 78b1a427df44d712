package dev.ingot.oci.layer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.io.Files;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * What one layer changes, read in one pass with nothing written to disk.
 *
 * <p>Most of an image's paths are files deep in its trees, and matter only if one replaces a
 * directory or a link. A hash of each is enough for that, and keeps memory small.
 */
public final class LayerListing {
  /** The files that an engine covers with its own in every container. */
  public static final List<String> ENGINE_MOUNTS =
      List.of("/etc/hosts", "/etc/hostname", "/etc/resolv.conf");

  /** Files in /etc, or no deeper than this, are recorded by name. */
  private static final int NAMED_DEPTH = 5;

  public static final String WHITEOUT = ".wh.";
  public static final String OPAQUE = ".wh..wh..opq";
  private static final int HEAD_BYTES = 1024;
  private static final int MAX_KEPT_FILE = 2 << 20;
  private static final int MAX_KEPT = 16 << 20;

  /**
   * The first bytes of the files that a finish reads: CA bundles, Java's trust store, passwd and
   * group. Paths cannot identify them: in an ostree image the path is a later hard link to the
   * content.
   */
  private static final Pattern WORTH_KEEPING =
      Pattern.compile(
          "(?s)\\xfe\\xed\\xfe\\xed|[\\w-]+:[^:\\n]*:\\d+:|[^\\x00]*?-----BEGIN CERTIFICATE");

  private final Map<String, Inode> inodes = new LinkedHashMap<>();
  private final Interner<Inode> distinctInodes = Interners.newStrongInterner();
  private final Set<String> unlistedDirectories = new HashSet<>();
  private final List<String> removed = new ArrayList<>();
  private final List<String> emptied = new ArrayList<>();
  private final Map<String, byte[]> kept = new HashMap<>();
  private final boolean namesAllFiles;
  private final PathList files = new PathList();
  private long[] deepFiles = {};
  private long keptBytes;

  private LayerListing(boolean namesAllFiles) {
    this.namesAllFiles = namesAllFiles;
  }

  /** Reads a layer, compressed or not, up to the end of its tar. */
  public static LayerListing read(InputStream layer) throws IOException {
    return read(layer, new LayerListing(false));
  }

  /** The same, but it also keeps the name of every file. */
  public static LayerListing readAll(InputStream layer) throws IOException {
    return read(layer, new LayerListing(true));
  }

  private static LayerListing read(InputStream layer, LayerListing listing) throws IOException {
    LongStream.Builder deep = LongStream.builder();
    TarArchiveInputStream tar = new TarArchiveInputStream(Compression.unpack(layer), UTF_8.name());
    for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
      listing.add(entry, tar, deep);
    }
    listing.deepFiles = deep.build().sorted().toArray();
    listing.kept.clear();
    return listing;
  }

  /** In the tar's order, by absolute path. */
  Map<String, Inode> inodes() {
    return inodes;
  }

  /** Every path that is neither a directory nor a symbolic link, after {@link #readAll}. */
  Iterable<String> files() {
    return files;
  }

  /** The paths that this layer deletes from lower layers. */
  List<String> removed() {
    return removed;
  }

  /** The opaque directories, which hide their content in lower layers. */
  List<String> emptied() {
    return emptied;
  }

  /** Whether this layer has the path, even if only as the parent of another. Rarely a false yes. */
  public boolean has(String path) {
    return inodes.containsKey(path) || unlistedDirectories.contains(path) || hasDeepFileAt(path);
  }

  boolean hasDeepFileAt(String path) {
    return deepFiles.length > 0 && Arrays.binarySearch(deepFiles, hash(path)) >= 0;
  }

  private void add(TarArchiveEntry entry, InputStream content, LongStream.Builder deep)
      throws IOException {
    String path = normalize(entry.getName());
    String directory = FileIndex.parentOf(path);
    String name = path.substring(path.lastIndexOf('/') + 1);
    String parent = directory;
    while (!parent.isEmpty() && !inodes.containsKey(parent) && unlistedDirectories.add(parent)) {
      parent = FileIndex.parentOf(parent);
    }
    if (name.equals(OPAQUE)) {
      emptied.add(directory);
    } else if (name.startsWith(WHITEOUT)) {
      removed.add(directory + "/" + name.substring(WHITEOUT.length()));
    } else if (entry.isDirectory()) {
      inodes.put(path, inode(Inode.Type.DIRECTORY, entry, ""));
    } else if (entry.isSymbolicLink()) {
      inodes.put(path, inode(Inode.Type.LINK, entry, entry.getLinkName()));
    } else if (entry.isLink()) {
      String first = normalize(entry.getLinkName());
      Inode same = inodes.getOrDefault(first, inode(Inode.Type.FILE, entry, ""));
      addFile(path, same.withContent(Optional.ofNullable(kept.get(first))), deep);
    } else {
      Optional<byte[]> bytes = keep(path, entry.getSize(), content);
      addFile(path, inode(Inode.Type.FILE, entry, "").withContent(bytes), deep);
    }
  }

  private void addFile(String path, Inode file, LongStream.Builder deep) {
    if (namesAllFiles && file.type() == Inode.Type.FILE) {
      files.add(path);
    }
    if (isConfiguration(path) || file.type() != Inode.Type.FILE) {
      inodes.put(path, file);
    } else if (path.chars().filter(character -> character == '/').count() <= NAMED_DEPTH) {
      inodes.put(path, distinctInodes.intern(file.withContent(Optional.empty())));
    } else {
      deep.add(hash(path));
    }
  }

  private Optional<byte[]> keep(String path, long size, InputStream content) throws IOException {
    boolean likely = isConfiguration(path) || path.contains("/ostree/");
    if (!likely || size > MAX_KEPT_FILE || keptBytes > MAX_KEPT) {
      return Optional.empty();
    }
    byte[] head = content.readNBytes(HEAD_BYTES);
    boolean inTrustStore = path.startsWith("/etc/ssl/") || path.startsWith("/etc/pki/");
    boolean wanted = inTrustStore || ENGINE_MOUNTS.contains(path);
    if (!wanted && !WORTH_KEEPING.matcher(new String(head, ISO_8859_1)).lookingAt()) {
      return Optional.empty();
    }
    byte[] whole = Arrays.copyOf(head, (int) size);
    content.readNBytes(whole, head.length, whole.length - head.length);
    keptBytes += size;
    kept.put(path, whole);
    return Optional.of(whole);
  }

  private static boolean isConfiguration(String path) {
    return path.startsWith("/etc/")
        || path.equals("/usr/lib/passwd")
        || path.equals("/usr/lib/group");
  }

  private static Inode inode(Inode.Type type, TarArchiveEntry entry, String target) {
    int uid = (int) entry.getLongUserId();
    int gid = (int) entry.getLongGroupId();
    return new Inode(type, entry.getMode() & 07777, uid, gid, target, Optional.empty());
  }

  /**
   * Makes a tar entry's name absolute, as engines do: ".." cannot leave the root. "" is the root.
   */
  public static String normalize(String name) {
    String path = Files.simplifyPath("/" + name);
    return path.equals("/") ? "" : path;
  }

  /** FNV-1a. */
  private static long hash(String path) {
    return path.chars()
        .asLongStream()
        .reduce(0xcbf29ce484222325L, (sum, character) -> (sum ^ character) * 0x100000001b3L);
  }
}
