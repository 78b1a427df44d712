package dev.ingot.profile;

import dev.ingot.system.Failure;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.MapSchema;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Scalars;
import dev.ingot.yaml.Values;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys of a package repository. Their values end up in apt's and dnf's own files. */
final class RepositoryKeys {
  private static final String WORD = "[A-Za-z0-9._+/-]+";

  private static final Key<String> URL =
      Key.required("url", ScalarSchema.parsed(RepositoryKeys::url), "The repository's URL.");
  private static final Key<String> SUITE =
      Key.optional(
          "suite",
          ScalarSchema.matching(WORD, "a suite, such as jammy"),
          "For apt: the suite, or a path that ends in / for a flat repository.");
  private static final Key<List<String>> COMPONENTS =
      Key.optional(
          "components",
          ListSchema.of(ScalarSchema.matching(WORD, "a component, such as main")).distinct(),
          "For apt: the components. Default: main.");
  private static final Key<Integer> PRIORITY =
      Key.optional(
          "priority", ScalarSchema.number(1, 9999), "apt's pin priority, or dnf's priority.");
  private static final Key<List<Located<Repository.SigningKey>>> KEYS =
      Key.required(
          "keys",
          ListSchema.of(
                  ScalarSchema.parsedWithLocation(RepositoryKeys::key)
                      .normalised(key -> isUrl(key) ? key.text() : Scalars.portablePath(key))
                      .located())
              .distinct(),
          "The repository's public signing keys: files or HTTPS URLs.");

  static final Key<Map<String, Values>> REPOSITORIES =
      Key.optional(
          "repositories",
          new MapSchema<>(
              ScalarSchema.matching(
                  "[A-Za-z0-9][A-Za-z0-9._-]{0,63}", "a name of letters, digits, ., _ and -"),
              RecordSchema.of(List.of(URL, SUITE, COMPONENTS, PRIORITY, KEYS), values -> values)),
          "Signed package repositories, by name.");

  private RepositoryKeys() {}

  static List<Repository> read(Values profile) {
    return profile.map(REPOSITORIES).entrySet().stream()
        .map(named -> read(named.getKey(), named.getValue()))
        .toList();
  }

  private static Repository read(String name, Values values) {
    Optional<String> suite = values.get(SUITE);
    boolean hasComponents = suite.filter(text -> !text.endsWith("/")).isPresent();
    return new Repository(
        name,
        values.require(URL),
        suite,
        hasComponents && values.list(COMPONENTS).isEmpty()
            ? List.of("main")
            : values.list(COMPONENTS),
        values.get(PRIORITY),
        values.require(KEYS),
        values.location());
  }

  /** apt requires a suite, and dnf has none. */
  static void validate(Mapping profile, String packageManager, Problems problems) {
    Mapping repositories = profile.section(REPOSITORIES.name());
    for (String name : repositories.entries().keySet()) {
      Mapping repository = repositories.section(name);
      if (packageManager.equals("apt") && repository.get(SUITE.name()).isEmpty()) {
        problems.add(repository.location(), name + " needs \"suite\". " + SUITE.description());
      }
      if (packageManager.equals("dnf")) {
        Stream.of(SUITE, COMPONENTS)
            .flatMap(key -> repository.get(key.name()).stream())
            .forEach(
                value ->
                    problems.add(value.location(), "dnf has no suites or components. Remove this"));
      }
    }
  }

  private static String url(String text) {
    rejectCredentials(text);
    return Scalars.matching(
            text, "(https?|file)://[!-~&&[^\"'\\\\]]+", "an https://, http:// or file:// address")
        .group();
  }

  private static Repository.SigningKey key(Scalar written) {
    if (!isUrl(written)) {
      return new Repository.KeyFile(Scalars.localPath(written));
    }
    rejectCredentials(written.text());
    try {
      return new Repository.KeyUrl(
          URI.create(
              Scalars.matching(written.text(), "https://[^/]+/.*", "a file or an https:// address")
                  .group()));
    } catch (IllegalArgumentException e) {
      throw Failure.input("\"%s\" is not a valid address".formatted(written.text()));
    }
  }

  private static boolean isUrl(Scalar written) {
    return written.text().contains("://");
  }

  private static void rejectCredentials(String address) {
    if (address.matches("(?s)[a-z]+://[^/]*@.*")) {
      throw Failure.input("a password in a URL would be stored in the image. Use --secret");
    }
  }
}
