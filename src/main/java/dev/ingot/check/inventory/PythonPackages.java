package dev.ingot.check.inventory;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Python's packages, in every interpreter and virtual environment, by their metadata files. */
final class PythonPackages {

  private static final Pattern DIRECTORY =
      Pattern.compile("(.*)/([^/-]+)-?([^/-]*)[^/]*\\.(?:dist-info|egg-info|egg)(?:/.*)?");

  private PythonPackages() {}

  static List<Software> read(Sections sections) {
    List<Software> all = new ArrayList<>();
    sections
        .files("pip", "/METADATA|/PKG-INFO|\\.egg-info")
        .forEach((file, headers) -> all.add(read(file, headers)));
    return all;
  }

  private static Software read(String file, List<String> headers) {
    Matcher directory = DIRECTORY.matcher(file);
    boolean named = directory.matches();
    String name = Sections.value(headers, "Name:");
    String version = Sections.value(headers, "Version:");
    return new Software(
        Software.Ecosystem.PIP,
        Requirement.normalName(name.isEmpty() && named ? directory.group(2) : name),
        version.isEmpty() && named ? directory.group(3) : version,
        licenses(headers),
        Map.of(),
        named ? directory.group(1) : file,
        Optional.empty());
  }

  /** An expression replaces the two older ways, of which a package may use either or both. */
  private static List<String> licenses(List<String> headers) {
    List<String> expression = Sections.values(headers, "License-Expression:");
    if (!expression.isEmpty()) {
      return expression;
    }
    Stream<String> classified =
        Sections.values(headers, "Classifier: License ::").stream()
            .map(classifier -> classifier.replaceFirst(".*::", "").strip())
            .filter(license -> !license.equals("OSI Approved"));
    return Stream.concat(Sections.values(headers, "License:").stream(), classified).toList();
  }
}
