package dev.ingot.builder.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.Digest;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Small things that can be learned again. The least recently used go when there are too many. */
public final class DiskCache {
  private static final long MAX_BYTES = 256 << 20;
  private static final int SEAL_LENGTH = 64;

  private final Invocation invocation;
  private final Path directory;
  private final long maxBytes;

  public DiskCache(Invocation invocation) {
    this(invocation, MAX_BYTES);
  }

  DiskCache(Invocation invocation, long maxBytes) {
    this.invocation = invocation;
    this.directory = invocation.environment().cacheDirectory().resolve("known");
    this.maxBytes = maxBytes;
  }

  /** Empty if it is missing or damaged. */
  public Optional<byte[]> read(String name) {
    Path file = directory.resolve(name);
    try (InputStream stream = Files.newInputStream(file)) {
      String seal = new String(stream.readNBytes(SEAL_LENGTH), UTF_8);
      byte[] content = stream.readNBytes((int) Math.min(maxBytes, FileIndexCache.MAX_BYTES));
      if (!seal.equals(Digest.of(content).hex())) {
        invocation.progress().warn(file + " is damaged, so it is made again");
        return Optional.empty();
      }
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      return Optional.of(content);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** A cache that is full or closed costs a warning. */
  public void write(String name, byte[] content) {
    try {
      SafeFiles.write(
          invocation.cleanup(),
          directory.resolve(name),
          out -> {
            out.write(Digest.of(content).hex().getBytes(UTF_8));
            out.write(content);
          });
      trim();
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      invocation.progress().warn("going on without the cache: " + e.getMessage());
    }
  }

  private void trim() {
    // java.io.File takes a file that another run has just removed for an empty one.
    List<Map.Entry<File, Long>> newestFirst =
        Stream.of(Objects.requireNonNullElse(directory.toFile().listFiles(), new File[0]))
            .map(file -> Map.entry(file, file.lastModified()))
            .sorted(Map.Entry.<File, Long>comparingByValue().reversed())
            .toList();
    long total = 0;
    for (Map.Entry<File, Long> file : newestFirst) {
      total += file.getKey().length();
      if (total > maxBytes) {
        SafeFiles.deleteTree(file.getKey().toPath());
      }
    }
  }
}
