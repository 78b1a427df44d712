package dev.ingot.check.policy;

import dev.ingot.check.inventory.PathPattern;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Values;
import java.util.List;

/** What an image must not hold, its base included, and the exceptions. */
public record Policy(
    List<String> packages,
    List<String> licenses,
    List<String> repositories,
    List<PathPattern> paths,
    UnknownLicense unknownLicense,
    List<Allowance> allowances) {

  /** What to make of a package that declares no licence. */
  public enum UnknownLicense {
    ALLOW,
    WARN,
    DENY
  }

  private static final Key<List<String>> PACKAGES =
      Key.optional(
          "denyPackages",
          ListSchema.of(Patterns.PACKAGE).distinct(),
          "Names of system, pip and conda packages. * stands for any text.");
  private static final Key<List<String>> LICENSES =
      Key.optional(
          "denyLicenses",
          ListSchema.of(Patterns.DENIED_LICENSE).distinct(),
          "Licences by their SPDX names, such as AGPL*.");
  private static final Key<List<String>> REPOSITORIES =
      Key.optional(
          "denyRepositories",
          ListSchema.of(Patterns.REPOSITORY).distinct(),
          "Addresses, dnf ids, apt components such as universe, conda channels such as defaults, or unsigned.");
  private static final Key<List<PathPattern>> PATHS =
      Key.optional(
          "denyPaths",
          ListSchema.of(Patterns.DENIED_PATH).distinct(),
          "Files and directories. * stands for part of a name, and ** for any directories.");
  private static final Key<UnknownLicense> UNKNOWN =
      Key.optional(
          "unknownLicense",
          ScalarSchema.oneOf(UnknownLicense.class),
          "For packages that declare none. With denyLicenses it is warn by default, else allow.");
  private static final Key<List<Allowance>> ALLOW =
      Key.optional("allow", ListSchema.of(Allowance.SCHEMA), "Exceptions, each with a reason.");

  /** With none of these, a policy would pass any image. */
  static final List<Key<?>> RULES = List.of(PACKAGES, LICENSES, REPOSITORIES, PATHS, UNKNOWN);

  public static final RecordSchema<Policy> SCHEMA =
      RecordSchema.of(
          List.of(PACKAGES, LICENSES, REPOSITORIES, PATHS, UNKNOWN, ALLOW), Policy::read);

  public static final Key<Policy> KEY =
      Key.optional("policy", SCHEMA, "What the image must not hold, its base included.");

  private static Policy read(Values values) {
    List<String> licenses = values.list(LICENSES);
    return new Policy(
        values.list(PACKAGES),
        licenses,
        values.list(REPOSITORIES),
        values.list(PATHS),
        values.get(UNKNOWN).orElse(licenses.isEmpty() ? UnknownLicense.ALLOW : UnknownLicense.WARN),
        values.list(ALLOW));
  }

  boolean concernsPackages() {
    return !packages.isEmpty() || !licenses.isEmpty() || unknownLicense != UnknownLicense.ALLOW;
  }
}
