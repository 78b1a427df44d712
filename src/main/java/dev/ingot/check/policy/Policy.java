package dev.ingot.check.policy;

import dev.ingot.check.Keys;
import dev.ingot.check.inventory.PathPattern;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Values;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What an image, including its base, must not contain, and the exceptions. */
public record Policy(
    List<String> packages,
    List<String> licenses,
    List<String> repositories,
    List<PathPattern> paths,
    UnknownLicense unknownLicense,
    List<Allowance> allowances) {

  /** How to treat a package that declares no licence. */
  public enum UnknownLicense {
    ALLOW,
    WARN,
    DENY
  }

  /** An exception to the policy, for one kind of thing. The report shows its reason. */
  record Allowance(Kind kind, String pattern, String reason) {
    /** Each is named like its key. */
    enum Kind {
      PACKAGE,
      LICENSE,
      REPOSITORY,
      PATH
    }

    private static final List<Key<String>> PATTERNS =
        List.of(
            Key.optional("package", Patterns.PACKAGE, "Packages to accept, under any licence."),
            Key.optional("license", Patterns.LICENSE, "Licences to accept."),
            Key.optional("repository", Patterns.REPOSITORY, "Repositories to accept."),
            Key.optional("path", Patterns.ALLOWED_PATH, "Paths to accept."));
    private static final Key<String> REASON =
        Key.required("reason", ScalarSchema.TEXT, "Why this is acceptable. The report shows it.");

    static final RecordSchema<Allowance> SCHEMA =
        RecordSchema.of(
                Stream.<Key<?>>concat(PATTERNS.stream(), Stream.of(REASON)).toList(),
                Allowance::read)
            .choosingOneOf(PATTERNS.toArray(Key<?>[]::new));

    private static Allowance read(Values values) {
      Key<String> chosen =
          PATTERNS.stream().filter(key -> values.get(key).isPresent()).findAny().orElseThrow();
      Kind kind = Kind.valueOf(chosen.name().toUpperCase(Locale.ROOT));
      return new Allowance(kind, values.require(chosen), values.require(REASON));
    }
  }

  public static final Keys<Policy> KEYS =
      Keys.of(
          Policy::withDefaults,
          Keys.list(
              "denyPackages",
              ListSchema.of(Patterns.PACKAGE).distinct(),
              "Names of system, pip and conda packages. * matches any text."),
          Keys.list(
              "denyLicenses",
              ListSchema.of(Patterns.DENIED_LICENSE).distinct(),
              "Licences by their SPDX names, such as AGPL*."),
          Keys.list(
              "denyRepositories",
              ListSchema.of(Patterns.REPOSITORY).distinct(),
              "URLs, dnf IDs, apt components such as universe, conda channels such as defaults, or unsigned."),
          Keys.list(
              "denyPaths",
              ListSchema.of(Patterns.DENIED_PATH).distinct(),
              "Files and directories. * matches part of a name, and ** any number of directories."),
          Keys.optional(
              "unknownLicense",
              ScalarSchema.oneOf(UnknownLicense.class),
              "For packages that declare no licence. Defaults to warn with denyLicenses, otherwise to allow."),
          Keys.list("allow", ListSchema.of(Allowance.SCHEMA), "Exceptions, each with a reason."));

  public static final Key<Policy> KEY =
      Key.optional("policy", KEYS.schema(), "What the image must not contain, including its base.");

  private static Policy withDefaults(
      List<String> packages,
      List<String> licenses,
      List<String> repositories,
      List<PathPattern> paths,
      Optional<UnknownLicense> unknown,
      List<Allowance> allowances) {
    UnknownLicense fallback = licenses.isEmpty() ? UnknownLicense.ALLOW : UnknownLicense.WARN;
    return new Policy(
        packages, licenses, repositories, paths, unknown.orElse(fallback), allowances);
  }

  boolean concernsPackages() {
    return !packages.isEmpty() || !licenses.isEmpty() || unknownLicense != UnknownLicense.ALLOW;
  }
}
