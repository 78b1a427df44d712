package dev.ingot.profile;

import dev.ingot.check.inventory.PackageManager;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Reference;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Scalars;
import dev.ingot.yaml.Values;
import java.util.List;
import java.util.Optional;

/** The keys under {@code base}. */
final class BaseKeys {
  private static final String BOOTSTRAP = "bootstrap:";

  private static final Key<List<Located<BaseSource>>> FROM =
      Key.optional(
          "from",
          ListSchema.of(
                  ScalarSchema.parsedWithLocation(BaseKeys::source)
                      .normalised(BaseKeys::portable)
                      .located())
              .replacingInherited(),
          "An image reference, oci:DIR or bootstrap:debian/SUITE. In a list, the first available one is used.");
  static final Key<PackageManager> PACKAGE_MANAGER =
      Key.optional(
          "packageManager",
          ScalarSchema.oneOf(PackageManager.class),
          "The base image's package manager. Required to install packages.");
  static final Key<Profile.Base> BASE =
      Key.optional(
          "base",
          RecordSchema.of(
              List.of(FROM, PACKAGE_MANAGER),
              values -> new Profile.Base(values.list(FROM), values.get(PACKAGE_MANAGER))),
          "The base image. Required to build.");

  private BaseKeys() {}

  static Profile.Base read(Values profile) {
    return profile.get(BASE).orElse(new Profile.Base(List.of(), Optional.empty()));
  }

  private static BaseSource source(Scalar written) {
    String text = written.text();
    if (text.startsWith(BOOTSTRAP)) {
      return new BaseSource.Bootstrap(
          Scalars.matching(text, BOOTSTRAP + "debian/([a-z]+)", "bootstrap:debian/SUITE").group(1));
    }
    Reference reference = Reference.parse(text);
    return new BaseSource.Image(
        reference instanceof LayoutReference layout
            ? layout.relativeTo(written.location().directory().toAbsolutePath())
            : reference);
  }

  private static String portable(Scalar written) {
    return written.text().startsWith("oci:") ? source(written).toString() : written.text();
  }
}
