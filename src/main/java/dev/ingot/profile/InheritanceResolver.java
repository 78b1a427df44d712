package dev.ingot.profile;

import dev.ingot.system.Failure;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.SourceLocation;
import dev.ingot.yaml.Spelling;
import dev.ingot.yaml.TextFile;
import dev.ingot.yaml.YamlReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a profile and its ancestors, each once, oldest first. */
final class InheritanceResolver {
  static final Key<List<String>> EXTENDS =
      Key.optional(
          "extends",
          ListSchema.of(ScalarSchema.TEXT),
          "The profiles to inherit from, in order: shipped names or file paths.");

  private static final int MAX_MEGABYTES = 1;
  private static final int MAX_FILES = 50;

  /** A file, and what to call it in messages. */
  private record Source(Path file, String name) {}

  private final ShippedProfiles shipped;
  private final Consumer<String> warnings;
  private final Problems problems;
  private final Map<URI, String> open = new LinkedHashMap<>();
  private final Map<URI, Mapping> finished = new LinkedHashMap<>();

  private InheritanceResolver(
      ShippedProfiles shipped, Consumer<String> warnings, Problems problems) {
    this.shipped = shipped;
    this.warnings = warnings;
    this.problems = problems;
  }

  static List<Mapping> read(
      String profile, ShippedProfiles shipped, Consumer<String> warnings, Problems problems) {
    InheritanceResolver ancestors = new InheritanceResolver(shipped, warnings, problems);
    Source source =
        ancestors
            .locate(profile, Path.of(""))
            .orElseThrow(() -> Failure.input(ancestors.notFound(profile, Path.of(""))));
    ancestors.visit(source, SourceLocation.of(profile));
    return List.copyOf(ancestors.finished.values());
  }

  private void visit(Source source, SourceLocation namedAt) {
    URI identity = identity(source.file());
    if (open.containsKey(identity)) {
      throw problems.fatal(
          namedAt,
          "inheritance cycle: " + String.join(" -> ", open.values()) + " -> " + source.name());
    }
    if (finished.containsKey(identity)) {
      return;
    }
    if (open.size() + finished.size() > MAX_FILES) {
      throw problems.fatal(namedAt, "more than the limit of " + MAX_FILES + " ancestors");
    }
    open.put(identity, source.name());
    Mapping file = parse(source);
    for (Scalar parent : parents(file)) {
      Path directory = parent.location().directory();
      Optional<Source> found = locate(parent.text(), directory);
      if (found.isEmpty()) {
        // Going on would wrongly report everything that the parent supplies as missing.
        throw problems.fatal(parent.location(), "extends: " + notFound(parent.text(), directory));
      }
      visit(found.get(), parent.location());
    }
    open.remove(identity);
    // Keys that start with "x-" are ignored, so that users can define YAML anchors there.
    finished.put(
        identity, file.filterKeys(key -> !key.equals(EXTENDS.name()) && !key.startsWith("x-")));
  }

  private List<Scalar> parents(Mapping file) {
    return file.get(EXTENDS.name()).stream()
        .map(written -> EXTENDS.schema().validate(written, EXTENDS.name(), problems))
        .flatMap(list -> ListSchema.items(list).stream())
        .filter(Scalar.class::isInstance)
        .map(Scalar.class::cast)
        .toList();
  }

  private Mapping parse(Source source) {
    byte[] bytes = TextFile.bytes(source.file(), source.name(), MAX_MEGABYTES);
    Path directory = Objects.requireNonNullElse(source.file().getParent(), Path.of(""));
    Node root =
        YamlReader.read(
            TextFile.decode(bytes, source.name(), warnings),
            new SourceLocation(source.name(), directory, 0, 0),
            problems);
    if (!(root instanceof Mapping file)) {
      throw problems.fatal(
          root.location(),
          "expected a profile, which starts with \"version: 1\" and \"name: ...\". \"ingot init\" writes one");
    }
    // Checked in each file, as a child's version would hide its parent's.
    file.get(ProfileSchema.VERSION.name())
        .ifPresent(
            version -> ProfileSchema.VERSION.schema().validate(version, "version", problems));
    return file;
  }

  /** A shipped name wins, so that a stray file cannot override it. "./NAME" selects the file. */
  private Optional<Source> locate(String name, Path directory) {
    Optional<Source> builtIn = shipped.find(name).map(file -> new Source(file, name));
    try {
      return builtIn.or(
          () ->
              Optional.of(directory.resolve(name))
                  .filter(Files::exists)
                  .map(file -> new Source(file, file.normalize().toString())));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private String notFound(String name, Path directory) {
    String advice =
        Stream.of(name + ".yaml", name + ".yml", "parts/" + name)
            .filter(candidate -> locate(candidate, directory).isPresent())
            .findFirst()
            .map(Spelling::suggest)
            .orElseGet(
                () -> name.contains(".") ? "" : Spelling.advice(name, shipped.namesLike(name)));
    return "no such file or shipped profile \"%s\"%s".formatted(name, advice);
  }

  private static URI identity(Path file) {
    try {
      return file.toRealPath().toUri();
    } catch (IOException e) {
      return file.toUri(); // A pipe, such as <(generate), has no real path.
    }
  }
}
