package dev.ingot.check;

import dev.ingot.system.Failure;
import dev.ingot.system.Lines;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * What a fragment printed, and its exit code.
 *
 * @param rest a file with the lines after {@code stdout}, if the output is very long
 */
public record Output(int exitCode, String stdout, String stderr, Optional<Path> rest) {
  /** What follows the cause: the shell's note of an abort, a list of files, a C++ stack, hints. */
  private static final Pattern TRAILER =
      Pattern.compile(
          "|(.*\\d )?Aborted( +\\(core dumped\\).*|  .*)?|List of .*:|\"/[^\"]*\""
              + "|frame #\\d+: .*|Exception raised from .*"
              + "|\\w+ kernel errors might be .*|For debugging consider .*|Compile with `TORCH_.*");

  public Output(int exitCode, String stdout, String stderr) {
    this(exitCode, stdout, stderr, Optional.empty());
  }

  /** Streams every line of standard output unchanged, including those in {@code rest}. */
  public void forEachLine(Consumer<String> lines) {
    stdout.lines().forEach(lines);
    if (rest.isPresent()) {
      try (InputStream stream = Files.newInputStream(rest.get())) {
        Lines.forEach(stream, lines);
      } catch (IOException e) {
        throw Failure.io("read " + rest.get(), e);
      }
    }
  }

  /** The lines of standard output, without colours or carriage returns. */
  public List<String> lines() {
    return Text.printable(stdout).lines().toList();
  }

  /** The tab-separated fields after {@code tag}, for each line that starts with it. */
  public List<List<String>> rows(String tag, int fields) {
    return lines().stream()
        .map(line -> List.of(line.split("\t", fields + 1)))
        .filter(row -> row.size() == fields + 1 && row.get(0).equals(tag))
        .map(row -> row.subList(1, row.size()))
        .toList();
  }

  /** The rest of each line that starts with {@code tag} and a tab. */
  public List<String> column(String tag) {
    return rows(tag, 1).stream().map(row -> row.get(0)).toList();
  }

  /** The first value of {@link #column}. */
  public Optional<String> first(String tag) {
    return column(tag).stream().findFirst();
  }

  /** Whether any line starts with {@code tag} and a tab. */
  public boolean has(String tag) {
    return first(tag).isPresent();
  }

  /** Whether the shell found no such program. */
  public boolean programIsMissing() {
    return exitCode == 127;
  }

  /** Both streams, as a person would have seen them. */
  public String text() {
    return Text.printable(stdout.stripTrailing() + "\n" + stderr).strip();
  }

  /** The line most likely to say what went wrong: the last, apart from any trailer. */
  public String errorLine() {
    List<String> lines =
        Text.printable(stderr.isBlank() ? stdout : stderr).strip().lines().toList();
    return lines.stream()
        .filter(line -> !TRAILER.matcher(line.strip()).matches())
        .reduce((earlier, later) -> later)
        .orElse(lines.isEmpty() ? "no output" : lines.get(lines.size() - 1));
  }
}
