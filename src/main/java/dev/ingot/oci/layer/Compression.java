package dev.ingot.oci.layer;

import static dev.ingot.system.Streams.BUFFER_BYTES;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import dev.ingot.oci.MediaTypes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;

/** How new layers are compressed. Both use several cores, and give the same bytes on any number. */
public enum Compression {
  GZIP(MediaTypes.GZIP_LAYER),

  /** Smaller, and faster to unpack. Docker reads it from version 23. */
  ZSTD(MediaTypes.ZSTD_LAYER);

  /** Each takes about 5 MB outside Java's heap. */
  private static final int MAX_ZSTD_WORKERS = 4;

  /** zstd's own choice, 8 MB, takes over three times the memory for layers 0.3% smaller. */
  private static final int ZSTD_JOB_BYTES = 2 << 20;

  private final String mediaType;

  Compression(String mediaType) {
    this.mediaType = mediaType;
  }

  public String mediaType() {
    return mediaType;
  }

  /** Closing the result ends the compressed stream, and closes {@code out}. */
  public OutputStream into(OutputStream out) throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    return this == GZIP
        ? new ParallelGzip(out, cores)
        : new BufferedOutputStream(
            new ZstdOutputStream(out)
                .setWorkers(Math.min(cores, MAX_ZSTD_WORKERS))
                .setJobSize(ZSTD_JOB_BYTES),
            BUFFER_BYTES);
  }

  /** Detected from the first bytes, as media types can be wrong. Empty for a plain tar. */
  public static Optional<Compression> of(byte[] head) {
    if (GzipCompressorInputStream.matches(head, head.length)) {
      return Optional.of(GZIP);
    }
    return ZstdUtils.matches(head, head.length) ? Optional.of(ZSTD) : Optional.empty();
  }

  /** The tar in a layer, however it is compressed. */
  public static InputStream unpack(InputStream layer) throws IOException {
    InputStream source = new BufferedInputStream(layer, BUFFER_BYTES);
    source.mark(4);
    Optional<Compression> kind = of(source.readNBytes(4));
    source.reset();
    if (kind.isEmpty()) {
      return source;
    }
    // Java's reader ends at the first gzip member unless available() promises more.
    InputStream alwaysAvailable =
        new FilterInputStream(source) {
          @Override
          public int available() {
            return 1;
          }
        };
    return new BufferedInputStream(
        kind.get() == GZIP
            ? new GZIPInputStream(alwaysAvailable, BUFFER_BYTES)
            : new ZstdInputStream(source),
        BUFFER_BYTES);
  }
}
