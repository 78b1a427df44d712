package dev.ingot.oci.layer;

import dev.ingot.system.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The stored form of a file index. Gzip's checksum detects corruption, and the key detects an index
 * of another image.
 */
final class FileIndexFormat {
  private static final int MAX_INODES = 1_000_000;
  private static final int MAX_CONTENT_BYTES = 4 << 20;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int NO_CONTENT = -1;
  private static final List<Inode.Type> TYPES = List.of(Inode.Type.values());

  private FileIndexFormat() {}

  static byte[] write(SortedMap<String, Inode> inodes, String key, Set<String> withContent) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(bytes), BUFFER_BYTES))) {
      out.writeUTF(key);
      out.writeInt(inodes.size());
      String previous = "";
      for (Map.Entry<String, Inode> entry : inodes.entrySet()) {
        String path = entry.getKey();
        int shared = Math.max(0, Arrays.mismatch(previous.toCharArray(), path.toCharArray()));
        out.writeShort(shared);
        out.writeUTF(path.substring(shared));
        write(entry.getValue(), withContent.contains(path), out);
        previous = path;
      }
    } catch (IOException e) {
      throw Failure.io("record the base's files", e);
    }
    return bytes.toByteArray();
  }

  static NavigableMap<String, Inode> read(byte[] bytes, String key) throws IOException {
    InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(bytes), BUFFER_BYTES);
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(unpacked, BUFFER_BYTES))) {
      require(in.readUTF().equals(key));
      int count = in.readInt();
      require(count <= MAX_INODES);
      NavigableMap<String, Inode> inodes = new TreeMap<>();
      String path = "";
      for (int i = 0; i < count; i++) {
        int shared = in.readUnsignedShort();
        require(shared <= path.length());
        path = path.substring(0, shared).concat(in.readUTF());
        inodes.put(path, read(in));
      }
      require(in.read() < 0);
      return inodes;
    }
  }

  private static void write(Inode inode, boolean withContent, DataOutputStream out)
      throws IOException {
    Optional<byte[]> content = inode.content().filter(unused -> withContent);
    out.writeByte(TYPES.indexOf(inode.type()));
    out.writeShort(inode.mode());
    out.writeInt(inode.uid());
    out.writeInt(inode.gid());
    out.writeUTF(inode.target());
    out.writeInt(content.map(bytes -> bytes.length).orElse(NO_CONTENT));
    out.write(content.orElse(new byte[0]));
  }

  private static Inode read(DataInputStream in) throws IOException {
    int type = in.readUnsignedByte();
    require(type < TYPES.size());
    Inode inode =
        new Inode(
            TYPES.get(type),
            in.readUnsignedShort(),
            in.readInt(),
            in.readInt(),
            in.readUTF(),
            Optional.empty());
    int length = in.readInt();
    require(length >= NO_CONTENT && length <= MAX_CONTENT_BYTES);
    return length == NO_CONTENT ? inode : inode.withContent(Optional.of(in.readNBytes(length)));
  }

  private static void require(boolean valid) throws IOException {
    if (!valid) {
      throw new IOException("it is damaged");
    }
  }
}
