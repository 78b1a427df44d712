package dev.ingot.oci.registry;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.ingot.oci.RegistryReference;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Progress;
import dev.ingot.yaml.TextFile;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The mirrors, renamed registries and blocked registries in Podman's {@code registries.conf}. */
public final class RegistriesConf {

  private static final int MAX_MEGABYTES = 1;

  private final Map<String, Entry> byPrefix = new HashMap<>();

  /** Where to look for an image. {@code insecure} allows plain HTTP. */
  public record Source(RegistryReference reference, boolean insecure) {}

  private record Entry(JsonNode table, Path file) {}

  public RegistriesConf(Invocation invocation) {
    for (Path file : files(invocation.environment())) {
      for (JsonNode table : read(file, invocation.progress()).path("registry")) {
        String prefix = text(table, "prefix").orElse(table.path("location").asText());
        byPrefix.put(prefix.replaceFirst("/+$", ""), new Entry(table, file));
      }
    }
  }

  /** In the order in which to try them. The registry itself is last. */
  public List<Source> sourcesOf(RegistryReference image) {
    String name = image.toString();
    Optional<String> prefix =
        byPrefix.keySet().stream()
            .filter(it -> matchedLength(it, image) > 0)
            .max(Comparator.comparing(String::length));
    if (prefix.isEmpty()) {
      return List.of(new Source(image, false));
    }
    Entry entry = requireNonNull(byPrefix.get(prefix.get()));
    if (entry.table().path("blocked").asBoolean()) {
      throw Failure.environment("%s blocks %s".formatted(entry.file(), name));
    }
    int matched = matchedLength(prefix.get(), image);
    boolean digestOnly = entry.table().path("mirror-by-digest-only").asBoolean();
    String excluded = image.digest().isPresent() ? "tag-only" : "digest-only";
    Stream<JsonNode> mirrors =
        entry
            .table()
            .path("mirror")
            .valueStream()
            .filter(mirror -> !mirror.path("pull-from-mirror").asText().equals(excluded))
            .filter(mirror -> !digestOnly || image.digest().isPresent());
    return Stream.concat(mirrors, Stream.of(entry.table()))
        .map(
            table -> {
              String location = text(table, "location").orElse(name.substring(0, matched));
              String moved = location.replaceFirst("/+$", "") + name.substring(matched);
              return new Source(
                  Failure.reading(entry.file().toString(), () -> RegistryReference.parse(moved)),
                  table.path("insecure").asBoolean());
            })
        .toList();
  }

  /** An empty value counts as absent. */
  private static Optional<String> text(JsonNode table, String key) {
    return Optional.of(table.path(key).asText()).filter(value -> !value.isEmpty());
  }

  /** How much of the image's name a prefix stands for, or 0. */
  private static int matchedLength(String prefix, RegistryReference image) {
    if (prefix.startsWith("*.")) {
      return image.registry().endsWith(prefix.substring(1)) ? image.registry().length() : 0;
    }
    // After a bare host, a colon starts a port, which makes it another registry.
    String boundary = prefix.contains("/") ? "[/:@]" : "/";
    return image.toString().matches(Pattern.quote(prefix) + "(" + boundary + ".*)?")
        ? prefix.length()
        : 0;
  }

  /** A later file overrides an earlier one. The user's own file hides all of the system's. */
  private static List<Path> files(Environment environment) {
    Path system = Path.of("/etc/containers/registries.conf");
    Path own = environment.userHome().resolve(".config/containers/registries.conf");
    Optional<Path> named = environment.get("CONTAINERS_REGISTRIES_CONF").map(Path::of);
    boolean ownOnly = named.isEmpty() && Files.exists(own);
    List<Path> files = new ArrayList<>(List.of(named.orElse(ownOnly ? own : system)));
    for (Path main : ownOnly ? List.of(own) : List.of(system, own)) {
      File[] dropIns = new File(main + ".d").listFiles(it -> it.getName().endsWith(".conf"));
      Stream.ofNullable(dropIns).flatMap(Stream::of).map(File::toPath).sorted().forEach(files::add);
    }
    return files.stream().filter(Files::isReadable).toList();
  }

  private static JsonNode read(Path file, Progress progress) {
    String name = file.toString();
    String text = TextFile.decode(TextFile.bytes(file, name, MAX_MEGABYTES), name, progress::warn);
    // Most such files have only comments, and the TOML parser is slow to load.
    if (text.lines().allMatch(line -> line.strip().startsWith("#") || !line.contains("[["))) {
      return Json.MAPPER.missingNode();
    }
    try {
      return new TomlMapper().readTree(text);
    } catch (JsonProcessingException e) {
      throw Failure.environment(
          "%s:%d: not valid TOML: %s"
              .formatted(name, e.getLocation().getLineNr(), e.getOriginalMessage()));
    }
  }
}
