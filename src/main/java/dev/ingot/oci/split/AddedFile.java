package dev.ingot.oci.split;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * A file, link or directory in a step's tar. All names of a hard-linked file share one. An image
 * may have a million, so the header is read again when it is needed.
 */
final class AddedFile {

  private final FileChannel tar;
  private final long position;
  final long size;
  final long time;
  final boolean isDirectory;

  /** The package that installed it, or what stands in for one. */
  @Nullable String owner;

  boolean keepsTime;

  /** Whether it may have more than one name. */
  boolean isHardLinked;

  /** Whether the steps also added its compiled Python file. */
  boolean isCompiled;

  AddedFile(FileChannel tar, long position, TarHeader header) {
    this.tar = tar;
    this.position = position;
    this.size = header.size();
    this.time = header.time();
    this.isDirectory = header.isDirectory();
  }

  TarHeader.Found find() throws IOException {
    return TarHeader.read(tar, position).orElseThrow();
  }

  /** At most {@code limit} bytes from its start. */
  byte[] head(int limit) throws IOException {
    return TarHeader.bytesAt(tar, find().content(), (int) Math.min(size, limit));
  }

  /** Copies its content, which starts at {@code content}, and pads it to a whole block. */
  void copy(long content, OutputStream out, byte[] bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    for (long done = 0; done < size; done += buffer.position()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), size - done));
      if (tar.read(buffer, content + done) < 0) {
        throw new EOFException("a layer is truncated");
      }
      out.write(bytes, 0, buffer.position());
    }
    out.write(new byte[(int) (TarHeader.padded(size) - size)]);
  }
}
