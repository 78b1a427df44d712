package dev.ingot.system;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;

/** File operations that are safe against signals, a full disk and concurrent runs. */
public final class SafeFiles {
  private SafeFiles() {}

  /** Produces a file's content. If it throws, the file stays as it was. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Replaces {@code file} atomically, creating its directory if necessary. */
  public static void write(Cleanup cleanup, Path file, Content content) {
    Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
    Path partial = directory.resolve(".ingot-" + UUID.randomUUID() + ".tmp");
    try (Cleanup.Resource<FileChannel> channel =
        cleanup.acquire(() -> create(partial, file), unused -> deleteTree(partial))) {
      try (OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel.value()))) {
        content.writeTo(out);
        out.flush();
        channel.value().force(false);
      }
      cleanup.throwIfStopping();
      Files.move(partial, file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.io("write " + file, e);
    }
  }

  /** Runs {@code work} while no other thread or Ingot process has locked {@code lockFile}. */
  public static <T> T locked(Path lockFile, Supplier<T> work) {
    // A file lock belongs to the whole process, so it does not exclude our other threads.
    synchronized (lockFile.toAbsolutePath().normalize().toString().intern()) {
      try {
        PathUtils.createParentDirectories(lockFile);
        try (FileChannel channel = FileChannel.open(lockFile, CREATE, WRITE)) {
          channel.lock();
          return work.get();
        }
      } catch (IOException e) {
        throw Failure.io("lock " + lockFile, e);
      }
    }
  }

  /** Removes a file or directory without following links. Files that vanish are no error. */
  public static void deleteTree(Path path) {
    try {
      if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
          children.forEach(SafeFiles::deleteTree);
        }
      }
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw Failure.io("remove " + path, e);
    }
  }

  private static FileChannel create(Path partial, Path file) {
    try {
      PathUtils.createParentDirectories(partial);
      return FileChannel.open(partial, CREATE_NEW, WRITE);
    } catch (IOException e) {
      throw Failure.io("write " + file, e);
    }
  }
}
