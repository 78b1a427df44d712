package dev.ingot.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Failure;
import dev.ingot.yaml.Scalars;
import dev.ingot.yaml.TextFile;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The profiles that are packed into Ingot's jar. */
public final class ShippedProfiles {
  private static final String EXTENSION = ".yaml";
  private static final String PARTS = "parts/";

  private @Nullable Path directory;

  /** How far each profile has been tested, by name, from the "# Proven:" comment that starts it. */
  public Map<String, String> proven() {
    Map<String, String> proven = new LinkedHashMap<>();
    for (String name : names()) {
      String text =
          new String(TextFile.bytes(directory().resolve(name + EXTENSION), name, 1), UTF_8);
      proven.put(name, Scalars.matching(text, "(?s)# Proven: ([^\n]+).*", "# Proven:").group(1));
    }
    return proven;
  }

  /** The names that users can build. Parts, which are for extending, are left out. */
  List<String> names() {
    return namesIn("");
  }

  /**
   * Candidates for a misspelled name: the parts if it starts with "parts/", or else the profiles.
   */
  List<String> namesLike(String name) {
    return namesIn(name.startsWith(PARTS) ? PARTS : "");
  }

  private List<String> namesIn(String prefix) {
    try (Stream<Path> files = Files.list(directory().resolve(prefix))) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.endsWith(EXTENSION))
          .map(name -> prefix + name.substring(0, name.length() - EXTENSION.length()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw Failure.io("list the shipped profiles", e);
    }
  }

  Optional<Path> find(String name) {
    return Optional.of(name)
        .filter(text -> text.matches("(" + PARTS + ")?[a-z0-9-]+"))
        .map(text -> directory().resolve(text + EXTENSION))
        .filter(Files::isRegularFile);
  }

  private Path directory() {
    if (directory == null) {
      try {
        Path code = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
        // The jar stays open: a build reads the files that a shipped profile names.
        Path root = Files.isDirectory(code) ? code : FileSystems.newFileSystem(code).getPath("/");
        directory = root.resolve("profiles");
      } catch (IOException e) {
        throw Failure.io("open Ingot's own jar", e);
      } catch (URISyntaxException e) {
        throw new AssertionError("a class loader's own address is valid", e);
      }
    }
    return directory;
  }
}
