package dev.ingot.yaml;

import static java.util.stream.Collectors.joining;

import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Collects what is wrong with a document, so that its author hears of it all at once. */
public final class Problems {
  private static final int MAX_SHOWN = 100;
  private static final int MAX_MESSAGE_CHARS = 500;

  private final Set<Located<String>> found = new LinkedHashSet<>();
  private final Set<SourceLocation> explained = new HashSet<>();

  public void add(SourceLocation location, String message) {
    if (!explained.contains(location)) {
      found.add(new Located<>(Text.shorten(message, MAX_MESSAGE_CHARS), location));
    }
  }

  /** Adds a problem that makes any later complaint about the same place mere noise. */
  public void addRootCause(SourceLocation location, String message) {
    add(location, message);
    explained.add(location);
  }

  /** The failure for a problem after which reading cannot go on. */
  public Failure fatal(SourceLocation location, String message) {
    found.add(new Located<>(message, location));
    return failure();
  }

  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw failure();
    }
  }

  private Failure failure() {
    Comparator<SourceLocation> inReadingOrder =
        Comparator.comparing(SourceLocation::source)
            .thenComparingInt(SourceLocation::line)
            .thenComparingInt(SourceLocation::column);
    String lines =
        found.stream()
            .sorted(Comparator.comparing(Located::location, inReadingOrder))
            .limit(MAX_SHOWN)
            .map(problem -> problem.location() + ": " + problem.value())
            .collect(joining("\n"));
    int hidden = found.size() - MAX_SHOWN;
    return Failure.input(hidden > 0 ? lines + "\nand " + hidden + " more" : lines);
  }
}
