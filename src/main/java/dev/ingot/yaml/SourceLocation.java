package dev.ingot.yaml;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where something was written.
 *
 * @param source the file's name, as users know it
 * @param directory what relative paths start from; inside the jar for a shipped profile
 * @param line from 1, or 0 where the source has no lines
 */
public record SourceLocation(String source, Path directory, int line, int column) {
  /** A source without lines, such as a flag or a label. */
  public static SourceLocation of(String source) {
    return new SourceLocation(source, Path.of(""), 0, 0);
  }

  /** Its directory, unless that lies in the jar. */
  public Optional<Path> directoryOnDisk() {
    return Optional.of(directory).filter(it -> it.getFileSystem().equals(FileSystems.getDefault()));
  }

  SourceLocation at(int newLine, int newColumn) {
    return new SourceLocation(source, directory, newLine, newColumn);
  }

  @Override
  public String toString() {
    return line == 0 ? source : source + ":" + line + ":" + column;
  }
}
