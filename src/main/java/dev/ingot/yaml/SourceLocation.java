package dev.ingot.yaml;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A position in a file, for error messages and for resolving relative paths.
 *
 * @param source the file's name, as shown to users
 * @param directory the base for relative paths; inside the jar for a shipped profile
 * @param line counted from 1, or 0 if the source has no lines
 */
public record SourceLocation(String source, Path directory, int line, int column) {
  /** A source without lines, such as an option or a label. */
  public static SourceLocation of(String source) {
    return new SourceLocation(source, Path.of(""), 0, 0);
  }

  /** The directory, unless it is inside the jar. */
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
