package dev.ingot.oci.layer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * What one layer changes, learned in one pass with nothing written to disk.
 *
 * <p>Most of an image's paths are files deep in its trees, and matter only if one replaces a
 * directory or a link. A hash of each is enough for that, and keeps memory small.
 */
public final class LayerListing {
  /** Files in /etc, or no deeper than this, are known by name. */
  private static final int NAMED_DEPTH = 5;

  private static final String WHITEOUT = ".wh.";
  private static final String OPAQUE = ".wh..wh..opq";
  private static final int HEAD_BYTES = 1024;
  private static final int MAX_KEPT_FILE = 2 << 20;
  private static final int MAX_KEPT = 16 << 20;

  /**
   * How the files open that a finish reads: bundles of roots, Java's store of them, users and
   * groups. Their paths will not do, as in an ostree image those are later links to the content.
   */
  private static final Pattern WORTH_KEEPING =
      Pattern.compile("(?s)\\xfe\\xed\\xfe\\xed|root:|[^\\x00]*?-----BEGIN CERTIFICATE");

  private final Map<String, Inode> inodes = new LinkedHashMap<>();
  private final List<String> removed = new ArrayList<>();
  private final List<String> emptied = new ArrayList<>();
  private final Map<String, byte[]> kept = new HashMap<>();
  private long[] deepFiles = {};
  private long keptBytes;

  private LayerListing() {}

  /** Reads a layer, compressed or not, up to the end of its tar. */
  public static LayerListing read(InputStream layer) throws IOException {
    LayerListing listing = new LayerListing();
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

  /** What goes from the layers below. */
  List<String> removed() {
    return removed;
  }

  /** The directories whose content in the layers below goes. */
  List<String> emptied() {
    return emptied;
  }

  boolean hasDeepFileAt(String path) {
    return deepFiles.length > 0 && Arrays.binarySearch(deepFiles, hash(path)) >= 0;
  }

  private void add(TarArchiveEntry entry, InputStream content, LongStream.Builder deep)
      throws IOException {
    String path = inside(entry.getName());
    String directory = path.substring(0, Math.max(0, path.lastIndexOf('/')));
    String name = path.substring(path.lastIndexOf('/') + 1);
    if (name.equals(OPAQUE)) {
      emptied.add(directory);
    } else if (name.startsWith(WHITEOUT)) {
      removed.add(directory + "/" + name.substring(WHITEOUT.length()));
    } else if (entry.isDirectory()) {
      inodes.put(path, inode(Inode.Type.DIRECTORY, entry, ""));
    } else if (entry.isSymbolicLink()) {
      inodes.put(path, inode(Inode.Type.LINK, entry, entry.getLinkName()));
    } else if (entry.isLink()) {
      String first = inside(entry.getLinkName());
      Inode same = inodes.getOrDefault(first, inode(Inode.Type.FILE, entry, ""));
      addFile(path, same.withContent(Optional.ofNullable(kept.get(first))), deep);
    } else {
      Optional<byte[]> bytes = keep(path, entry.getSize(), content);
      addFile(path, inode(Inode.Type.FILE, entry, "").withContent(bytes), deep);
    }
  }

  private void addFile(String path, Inode file, LongStream.Builder deep) {
    if (path.startsWith("/etc/") || file.type() != Inode.Type.FILE) {
      inodes.put(path, file);
    } else if (path.chars().filter(letter -> letter == '/').count() <= NAMED_DEPTH) {
      inodes.put(path, file.withContent(Optional.empty()));
    } else {
      deep.add(hash(path));
    }
  }

  private Optional<byte[]> keep(String path, long size, InputStream content) throws IOException {
    boolean likely = path.startsWith("/etc/") || path.contains("/ostree/");
    if (!likely || size > MAX_KEPT_FILE || keptBytes > MAX_KEPT) {
      return Optional.empty();
    }
    byte[] head = content.readNBytes(HEAD_BYTES);
    boolean amongRoots = path.startsWith("/etc/ssl/") || path.startsWith("/etc/pki/");
    if (!amongRoots && !WORTH_KEEPING.matcher(new String(head, ISO_8859_1)).lookingAt()) {
      return Optional.empty();
    }
    byte[] whole = Arrays.copyOf(head, (int) size);
    content.readNBytes(whole, head.length, whole.length - head.length);
    keptBytes += size;
    kept.put(path, whole);
    return Optional.of(whole);
  }

  private static Inode inode(Inode.Type type, TarArchiveEntry entry, String target) {
    int uid = (int) entry.getLongUserId();
    int gid = (int) entry.getLongGroupId();
    return new Inode(type, entry.getMode() & 07777, uid, gid, target, Optional.empty());
  }

  /**
   * As engines read a name: from the image's root, above which ".." cannot climb. "" is the root.
   */
  public static String inside(String name) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : name.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.addLast(part);
      }
    }
    return parts.isEmpty() ? "" : "/" + String.join("/", parts);
  }

  /** FNV-1a. */
  private static long hash(String path) {
    return path.chars()
        .asLongStream()
        .reduce(0xcbf29ce484222325L, (sum, letter) -> (sum ^ letter) * 0x100000001b3L);
  }
}
