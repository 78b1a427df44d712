package dev.ingot.oci.layer;

import dev.ingot.system.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.zip.CRC32;

/**
 * Writes one gzip stream on every core, as pigz does. Blocks of a fixed size are deflated
 * independently, each primed with the end of the one before, so the bytes do not depend on the
 * number of cores.
 */
public final class ParallelGzip extends OutputStream {
  private static final int BLOCK_BYTES = 256 << 10;
  private static final int MAX_THREADS = 32;

  private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
  private static final byte[] LAST_BLOCK = {3, 0};

  private final OutputStream out;
  private final int threads;
  private final Workers workers;
  private final Queue<Future<byte[]>> pending = new ArrayDeque<>();
  private final CRC32 checksum = new CRC32();

  /** The end of the previous block, and from {@link #start} on this one. */
  private byte[] block = new byte[BLOCK_BYTES];

  private int start;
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
      int count = Math.min(length - done, block.length - filled);
      System.arraycopy(bytes, offset + done, block, filled, count);
      filled += count;
      done += count;
      if (filled == block.length) {
        submit();
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (out;
        workers) {
      if (filled > start) {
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
    byte[] full = block;
    int from = start;
    int to = filled;
    checksum.update(full, from, to - from);
    size += to - from;
    pending.add(workers.submit(() -> Deflate.compress(full, from, to)));
    start = Math.min(to, Deflate.WINDOW_BYTES);
    filled = start;
    block = new byte[start + BLOCK_BYTES];
    System.arraycopy(full, to - start, block, 0, start);
    if (pending.size() > 2 * threads) {
      out.write(Workers.await(pending.remove()));
    }
  }
}
