package dev.ingot.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual, for tests that compare it with the product. */
public record ManualPage(Path file) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^( *)```(\\w*)\n(.*?)^ *```$");

  /**
   * A fenced block.
   *
   * @param caption the last line of text before the block
   */
  public record Block(ManualPage page, String caption, String language, String text) {
    @Override
    public String toString() {
      return page + ": " + text.lines().findFirst().orElse("");
    }
  }

  /** The README, followed by every page under docs/. */
  public static List<ManualPage> all() {
    try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
      return Stream.concat(Stream.of(Path.of("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .map(ManualPage::new)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The page at this path under docs/, given without ".md". */
  public static ManualPage named(String name) {
    return new ManualPage(Path.of("docs", name + ".md"));
  }

  public String text() {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text without its fenced blocks. */
  public String prose() {
    return FENCED.matcher(text()).replaceAll("");
  }

  public List<Block> blocks() {
    String text = text();
    return FENCED
        .matcher(text)
        .results()
        .map(
            block -> {
              String before = text.substring(0, block.start()).stripTrailing();
              return new Block(
                  this,
                  before.substring(before.lastIndexOf('\n') + 1),
                  block.group(2),
                  block.group(3).replaceAll("(?m)^" + block.group(1), ""));
            })
        .toList();
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
