package dev.ingot.system;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import org.apache.commons.codec.digest.DigestUtils;

/** A size-limited cache of small files, each with a checksum. Evicts the least recently used. */
public final class DiskCache {
  public static final int MAX_FILE_BYTES = 32 << 20;
  private static final long MAX_BYTES = 256 << 20;
  private static final int CHECKSUM_LENGTH = 64;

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
      String checksum = new String(stream.readNBytes(CHECKSUM_LENGTH), UTF_8);
      byte[] content = stream.readNBytes(MAX_FILE_BYTES);
      if (!checksum.equals(DigestUtils.sha256Hex(content))) {
        invocation.progress().warn(file + " is damaged, so it is made again");
        return Optional.empty();
      }
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      return Optional.of(content);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public Optional<String> readText(String name) {
    return read(name).map(content -> new String(content, UTF_8));
  }

  /** Writes nothing if the cache has that text already. */
  public void writeText(String name, String text) {
    if (!readText(name).equals(Optional.of(text))) {
      write(name, text.getBytes(UTF_8));
    }
  }

  /** A full or read-only cache causes only a warning. */
  public void write(String name, byte[] content) {
    try {
      SafeFiles.write(
          invocation.cleanup(),
          directory.resolve(name),
          out -> {
            out.write(DigestUtils.sha256Hex(content).getBytes(UTF_8));
            out.write(content);
          });
      trim();
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      invocation.progress().warn("going on without the cache: " + e.getMessage());
    }
  }

  private void trim() {
    // Unlike Files, java.io.File does not throw if another run has just removed a file.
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
