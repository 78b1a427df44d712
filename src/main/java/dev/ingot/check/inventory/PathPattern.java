package dev.ingot.check.inventory;

import dev.ingot.system.Failure;
import dev.ingot.yaml.ScalarSchema;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * An absolute path in which {@code *} stands for part of one name, and {@code **} for any
 * directories.
 */
public record PathPattern(String text) {

  public static final ScalarSchema<PathPattern> SCHEMA = ScalarSchema.parsed(PathPattern::parse);

  private static final String ANY_DIRECTORIES = "**";

  private static PathPattern parse(String written) {
    String text = ScalarSchema.ABSOLUTE_PATH.parse(written).replaceFirst("/\\*\\*$", "/*");
    if (text.equals("/")
        || names(text).stream().anyMatch(it -> it.contains("**") && !it.equals(ANY_DIRECTORIES))) {
      throw Failure.input("expected a path below /, with any ** as a whole name, as in /**/*.pem");
    }
    return new PathPattern(text);
  }

  public boolean matches(String path) {
    List<String> names = names(path);
    // How many names of the path the pattern so far can account for.
    BitSet reached = new BitSet();
    reached.set(0);
    for (String part : names(text)) {
      BitSet next = new BitSet();
      if (part.equals(ANY_DIRECTORIES) && !reached.isEmpty()) {
        next.set(reached.nextSetBit(0), names.size() + 1);
      } else {
        reached.stream()
            .filter(i -> i < names.size() && Glob.matches(part, names.get(i)))
            .forEach(i -> next.set(i + 1));
      }
      reached = next;
    }
    return reached.get(names.size());
  }

  /**
   * The directory, depth and name arguments with which {@code find} lists every match. Because it
   * follows no links, a second search starts from a directory pattern, which the shell expands.
   */
  List<String> search() {
    List<String> names = names(text);
    List<String> parents = names.subList(0, names.size() - 1);
    return Stream.of("*", ANY_DIRECTORIES)
        .map(wildcard -> parents.stream().takeWhile(name -> !name.contains(wildcard)).toList())
        .distinct()
        .flatMap(top -> searchFrom(top, names).stream())
        .toList();
  }

  private static List<String> searchFrom(List<String> fixed, List<String> names) {
    return List.of(
        "/" + String.join("/", fixed),
        names.contains(ANY_DIRECTORIES) ? "-" : String.valueOf(names.size() - fixed.size()),
        names.get(names.size() - 1).replaceAll("[\\\\?\\[]", "\\\\$0"));
  }

  private static List<String> names(String path) {
    return Stream.of(path.split("/")).filter(name -> !name.isEmpty()).toList();
  }

  @Override
  public String toString() {
    return text;
  }
}
