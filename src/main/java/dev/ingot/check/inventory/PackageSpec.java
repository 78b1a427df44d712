package dev.ingot.check.inventory;

import dev.ingot.system.Failure;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.ScalarSchema;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A system package, as {@code NAME} or {@code NAME=VERSION}, for apt and dnf alike. */
public record PackageSpec(String name, Optional<String> version) {
  // To apt, a leading "-" is an option, a trailing one a removal, and "/" a file or a release.
  private static final Pattern FORM =
      Pattern.compile(
          "([A-Za-z0-9](?:[A-Za-z0-9+._:-]*[A-Za-z0-9+])?)"
              + "(?:=([A-Za-z0-9](?:[A-Za-z0-9+._:~^*-]*[A-Za-z0-9+~*])?))?");

  public static final ListSchema<PackageSpec> LIST =
      listOf(ScalarSchema.parsed(PackageSpec::parse));

  public static PackageSpec parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches() || text.endsWith(".rpm") || text.endsWith(".deb")) {
      throw Failure.input(
          "\"%s\" is not a package. Write one NAME or NAME=VERSION for each item".formatted(text));
    }
    return new PackageSpec(form.group(1), Optional.ofNullable(form.group(2)));
  }

  /** A list in which a package that is named again replaces its earlier pin. */
  public static <T> ListSchema<T> listOf(ScalarSchema<T> item) {
    return ListSchema.of(item).distinctBy(text -> text.split("=", 2)[0]);
  }

  /** Whether an installed version meets the pin, which may leave out the epoch or the release. */
  public boolean accepts(String installed) {
    if (version.isEmpty()) {
      return true;
    }
    String withEpoch = installed.contains(":") ? installed : "0:" + installed;
    return Stream.of(withEpoch, withEpoch.substring(withEpoch.indexOf(':') + 1))
        .flatMap(form -> Stream.of(form, form.replaceFirst("-[^-]*$", "")))
        .anyMatch(form -> Glob.matches(version.get(), form));
  }

  @Override
  public String toString() {
    return name + version.map(pinned -> "=" + pinned).orElse("");
  }
}
