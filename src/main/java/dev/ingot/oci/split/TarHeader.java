package dev.ingot.oci.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Maps;
import dev.ingot.oci.layer.LayerListing;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.tar.TarUtils;

/**
 * What a tar says about one file, without what differs between engines, such as owners' names.
 *
 * <p>Every string holds one byte in each character. Commons Compress decodes names and extended
 * attributes as UTF-8, and so damages those that are not, such as file capabilities.
 *
 * @param path absolute. The root is ""
 * @param records the PAX records that no field stands for, such as extended attributes
 */
record TarHeader(
    String path,
    byte type,
    long mode,
    long uid,
    long gid,
    long size,
    long time,
    String target,
    long major,
    long minor,
    SortedMap<String, String> records) {

  static final int BLOCK = 512;
  private static final int NAME_BYTES = 100;
  private static final int MAX_EXTENSION_BYTES = 1 << 20;
  private static final Set<String> FIELDS =
      Set.of("path", "linkpath", "size", "uid", "gid", "mtime", "atime", "ctime", "uname", "gname");

  /** A header, and the position of its file's content. */
  record Found(TarHeader header, long content) {
    long next() {
      return content + padded(header.size());
    }
  }

  static TarHeader emptyFile(String path, long time) {
    return new TarHeader(path, TarConstants.LF_NORMAL, 0, 0, 0, 0, time, "", 0, 0, new TreeMap<>());
  }

  /** Reads the header at {@code position}, with its extensions. Empty at the end of the tar. */
  static Optional<Found> read(FileChannel tar, long position) throws IOException {
    SortedMap<String, String> records = new TreeMap<>();
    for (long at = position; at < tar.size(); ) {
      byte[] block = bytesAt(tar, at, BLOCK);
      if (Arrays.equals(block, new byte[BLOCK])) {
        break;
      }
      at += BLOCK;
      byte type = block[156];
      if ("xLK".indexOf(type) < 0) {
        return Optional.of(new Found(parse(block, records), at));
      }
      long size = number(block, 124, 12);
      if (size > MAX_EXTENSION_BYTES) {
        throw new IOException("a file's header is larger than 1 MB");
      }
      byte[] extension = bytesAt(tar, at, (int) size);
      if (type == TarConstants.LF_PAX_EXTENDED_HEADER_LC) {
        readRecords(new String(extension, ISO_8859_1), records);
      } else {
        records.put(
            type == TarConstants.LF_GNUTYPE_LONGNAME ? "path" : "linkpath",
            text(extension, 0, extension.length));
      }
      at += padded(size);
    }
    return Optional.empty();
  }

  static byte[] bytesAt(FileChannel file, long position, int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    while (buffer.hasRemaining()) {
      if (file.read(buffer, position + buffer.position()) < 0) {
        throw new EOFException("a layer is truncated");
      }
    }
    return buffer.array();
  }

  static long padded(long size) {
    return (size + BLOCK - 1) / BLOCK * BLOCK;
  }

  boolean isDirectory() {
    return type == TarConstants.LF_DIR;
  }

  boolean isHardLink() {
    return type == TarConstants.LF_LINK;
  }

  TarHeader as(String newPath, long newTime) {
    return new TarHeader(
        newPath, type, mode, uid, gid, size, newTime, target, major, minor, records);
  }

  /** Another name for this file. Engines apply a link's owner and attributes to the file too. */
  TarHeader linkAt(String newPath) {
    return new TarHeader(
        newPath, TarConstants.LF_LINK, mode, uid, gid, 0, time, path.substring(1), 0, 0, records);
  }

  void writeTo(OutputStream out) throws IOException {
    SortedMap<String, String> all = new TreeMap<>(records);
    String name = path.isEmpty() ? "./" : path.substring(1) + (isDirectory() ? "/" : "");
    byte[] block = block(name, all);
    if (!all.isEmpty()) {
      StringBuilder text = new StringBuilder();
      all.forEach((key, value) -> text.append(record(key, value)));
      byte[] extension = text.toString().getBytes(ISO_8859_1);
      byte pax = TarConstants.LF_PAX_EXTENDED_HEADER_LC;
      out.write(
          new TarHeader("", pax, 0, 0, 0, extension.length, 0, "", 0, 0, all)
              .block("PaxHeader", all));
      out.write(Arrays.copyOf(extension, (int) padded(extension.length)));
    }
    out.write(block);
  }

  /** What does not fit into its field goes into {@code overflow}. */
  private byte[] block(String name, Map<String, String> overflow) {
    byte[] block = new byte[BLOCK];
    putText(block, 0, name, "path", overflow);
    putNumber(block, 100, 8, mode, "", overflow);
    putNumber(block, 108, 8, uid, "uid", overflow);
    putNumber(block, 116, 8, gid, "gid", overflow);
    putNumber(block, 124, 12, size, "size", overflow);
    putNumber(block, 136, 12, time, "mtime", overflow);
    block[156] = type;
    putText(block, 157, target, "linkpath", overflow);
    System.arraycopy("ustar\00000".getBytes(ISO_8859_1), 0, block, 257, 8);
    TarUtils.formatLongOctalOrBinaryBytes(major, block, 329, 8);
    TarUtils.formatLongOctalOrBinaryBytes(minor, block, 337, 8);
    Arrays.fill(block, 148, 156, (byte) ' ');
    TarUtils.formatCheckSumOctalBytes(TarUtils.computeCheckSum(block), block, 148, 8);
    return block;
  }

  private static void putText(
      byte[] block, int at, String text, String key, Map<String, String> overflow) {
    if (text.length() > NAME_BYTES) {
      overflow.put(key, text);
    }
    System.arraycopy(text.getBytes(ISO_8859_1), 0, block, at, Math.min(NAME_BYTES, text.length()));
  }

  private static void putNumber(
      byte[] block, int at, int length, long value, String key, Map<String, String> overflow) {
    boolean fits = value >= 0 && value < 1L << (3 * (length - 1));
    if (!fits) {
      overflow.put(key, Long.toString(value));
    }
    TarUtils.formatUnsignedOctalString(fits ? value : 0, block, at, length - 1);
  }

  /** A record starts with its own length, which includes the digits of that length. */
  private static String record(String key, String value) {
    String rest = " " + key + "=" + value + "\n";
    int digits = String.valueOf(rest.length()).length();
    return rest.length() + String.valueOf(rest.length() + digits).length() + rest;
  }

  private static void readRecords(String text, Map<String, String> records) throws IOException {
    try {
      for (int at = 0; at < text.length(); ) {
        int space = text.indexOf(' ', at);
        int end = at + Integer.parseInt(text.substring(at, space));
        int equals = text.indexOf('=', space);
        records.put(text.substring(space + 1, equals), text.substring(equals + 1, end - 1));
        at = end;
      }
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new IOException("a file's header is damaged", e);
    }
  }

  private static TarHeader parse(byte[] block, SortedMap<String, String> records)
      throws IOException {
    byte type = block[156] == 0 ? TarConstants.LF_NORMAL : block[156];
    String prefix = text(block, 257, 6).equals("ustar") ? text(block, 345, 155) : "";
    String path =
        LayerListing.normalize(
            records.getOrDefault("path", prefix + "/" + text(block, 0, NAME_BYTES)));
    if (type < '0'
        || type > '6'
        || records.keySet().stream().anyMatch(key -> key.startsWith("GNU.sparse"))) {
      throw new IOException(path + " is of a kind that only the engine can store");
    }
    try {
      return new TarHeader(
          path,
          type,
          number(block, 100, 8) & 07777,
          number(records, "uid", number(block, 108, 8)),
          number(records, "gid", number(block, 116, 8)),
          type == TarConstants.LF_NORMAL ? number(records, "size", number(block, 124, 12)) : 0,
          number(records, "mtime", number(block, 136, 12)),
          records.getOrDefault("linkpath", text(block, 157, NAME_BYTES)),
          number(block, 329, 8),
          number(block, 337, 8),
          Maps.filterKeys(records, key -> !FIELDS.contains(key)));
    } catch (IllegalArgumentException e) {
      throw new IOException("the header of " + path + " is damaged", e);
    }
  }

  private static long number(Map<String, String> records, String key, long field) {
    String text = records.get(key);
    return text == null ? field : Long.parseLong(text.replaceFirst("\\.\\d*$", ""));
  }

  private static long number(byte[] block, int at, int length) {
    return TarUtils.parseOctalOrBinary(block, at, length);
  }

  private static String text(byte[] bytes, int at, int length) {
    int end = at;
    while (end < at + length && bytes[end] != 0) {
      end++;
    }
    return new String(bytes, at, end - at, ISO_8859_1);
  }
}
