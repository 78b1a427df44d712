package dev.ingot.oci.layer;

import dev.ingot.system.Workers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * Writes one gzip stream on every core, as pigz does. Blocks of a fixed size are deflated
 * independently, each primed with the end of the one before, so the bytes do not depend on the
 * number of cores.
 */
public final class ParallelGzip extends OutputStream {
  private static final int BLOCK_BYTES = 256 << 10;
  private static final int WINDOW_BYTES = 32 << 10;
  private static final int MAX_THREADS = 32;

  /**
   * This level of zlib comes closest to the speed of Podman's own gzip. Its layers are a little
   * larger.
   */
  private static final int LEVEL = 1;

  private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
  private static final byte[] LAST_BLOCK = {3, 0};

  private final OutputStream out;
  private final int threads;
  private final Workers workers;
  private final Queue<Future<byte[]>> pending = new ArrayDeque<>();
  private final CRC32 checksum = new CRC32();
  private byte[] previous = new byte[0];
  private byte[] block = new byte[BLOCK_BYTES];
  private int filled;
  private long size;

  public ParallelGzip(OutputStream out, int cores) throws IOException {
    this.out = out;
    this.threads = Math.min(MAX_THREADS, cores);
    this.workers = new Workers(threads);
    out.write(HEADER);
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, BLOCK_BYTES - filled);
      System.arraycopy(bytes, offset + done, block, filled, count);
      filled += count;
      done += count;
      if (filled == BLOCK_BYTES) {
        submit();
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (out;
        workers) {
      if (filled > 0) {
        submit();
      }
      while (!pending.isEmpty()) {
        out.write(Workers.await(pending.remove()));
      }
      out.write(LAST_BLOCK);
      ByteBuffer trailer = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
      out.write(trailer.putInt((int) checksum.getValue()).putInt((int) size).array());
    }
  }

  private void submit() throws IOException {
    byte[] primer = previous;
    byte[] full = block;
    int length = filled;
    checksum.update(full, 0, length);
    size += length;
    pending.add(workers.submit(() -> deflate(primer, full, length)));
    previous = full;
    block = new byte[BLOCK_BYTES];
    filled = 0;
    if (pending.size() > 2 * threads) {
      out.write(Workers.await(pending.remove()));
    }
  }

  private static byte[] deflate(byte[] previous, byte[] block, int length) {
    Deflater deflater = new Deflater(LEVEL, true);
    try {
      if (previous.length > 0) {
        deflater.setDictionary(previous, previous.length - WINDOW_BYTES, WINDOW_BYTES);
      }
      deflater.setInput(block, 0, length);
      ByteArrayOutputStream deflated = new ByteArrayOutputStream(length / 2);
      byte[] buffer = new byte[64 << 10];
      int count;
      do { // A sync flush ends on a byte boundary, so the next block can follow directly.
        count = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
        deflated.write(buffer, 0, count);
      } while (count == buffer.length);
      return deflated.toByteArray();
    } finally {
      deflater.end();
    }
  }
}
