package dev.ingot.check.inventory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses the packages of dpkg, rpm, apk and pip, and the kernel modules. */
final class InstalledSoftware {
  private static final Set<String> REMOVED = Set.of("not-installed", "config-files");
  private static final Pattern PIP_DIRECTORY =
      Pattern.compile("(.*)/([^/-]+)-?([^/-]*)[^/]*\\.(?:dist-info|egg-info|egg)(?:/.*)?");
  private static final Pattern MODULE_FILE =
      Pattern.compile("/lib/modules/([^/]+)/(?:.*/)?([^/]+)\\.ko(?:\\.\\w+)?");

  private InstalledSoftware() {}

  /** An image may have more than one package manager. */
  static List<Software> systemPackages(Sections sections) {
    Map<String, List<String>> copyrights = sections.files("copyright", "/copyright");
    List<Software> all = new ArrayList<>();
    for (List<String> row : sections.rows("dpkg", 6)) {
      if (!REMOVED.contains(row.get(0))) {
        String copyright = "/usr/share/doc/" + row.get(1) + "/copyright";
        all.add(deb(row, copyrights.getOrDefault(copyright, List.of())));
      }
    }
    for (List<String> row : sections.rows("rpm", 5)) {
      if (!row.get(0).equals("gpg-pubkey")) {
        all.add(rpm(row));
      }
    }
    List<String> apk = Sections.values(sections.lines("apk"), "/lib/apk/db/installed:");
    for (String entry : String.join("\n", apk).split("\n(?=P:)", -1)) {
      if (!entry.isEmpty()) {
        all.add(apk(entry.lines().toList()));
      }
    }
    return all;
  }

  private static Software deb(List<String> row, List<String> copyright) {
    List<String> licenses = new ArrayList<>(Sections.values(copyright, "License:"));
    // A free-form file can only refer to the common licences. Its "License:" may introduce prose.
    if (licenses.isEmpty() || licenses.contains("")) {
      licenses.addAll(Sections.values(copyright, "/usr/share/common-licenses/"));
    }
    String name = row.get(1);
    // The section of a package from outside "main" starts with its component, as in non-free/libs.
    String component = row.get(5).replaceFirst("/?[^/]*$", "");
    return new Software(
        Software.Ecosystem.DEB,
        name,
        row.get(2),
        licenses,
        Map.of("arch", row.get(3), "upstream", row.get(4).equals(name) ? "" : row.get(4)),
        "",
        Optional.of(component)
            .filter(it -> !it.isEmpty())
            .map(it -> new Source(List.of(it), "the package " + name, false)));
  }

  private static Software rpm(List<String> row) {
    return new Software(
        Software.Ecosystem.RPM,
        row.get(0),
        row.get(1),
        List.of(row.get(4)),
        Map.of("arch", row.get(2), "upstream", row.get(3).replace("(none)", "")),
        "",
        Optional.empty());
  }

  private static Software apk(List<String> entry) {
    return new Software(
        Software.Ecosystem.APK,
        Sections.value(entry, "P:"),
        Sections.value(entry, "V:"),
        Sections.values(entry, "L:"),
        Map.of("arch", Sections.value(entry, "A:")),
        "",
        Optional.empty());
  }

  /** From the metadata files of every interpreter and virtual environment. */
  static List<Software> pythonPackages(Sections sections) {
    return sections.files("pip", "/METADATA|/PKG-INFO|\\.egg-info").entrySet().stream()
        .map(file -> pip(file.getKey(), file.getValue()))
        .toList();
  }

  private static Software pip(String file, List<String> headers) {
    Matcher directory = PIP_DIRECTORY.matcher(file);
    boolean named = directory.matches();
    String name = Sections.value(headers, "Name:");
    String version = Sections.value(headers, "Version:");
    return new Software(
        Software.Ecosystem.PIP,
        Requirement.normalName(name.isEmpty() && named ? directory.group(2) : name),
        version.isEmpty() && named ? directory.group(3) : version,
        pipLicenses(headers),
        Map.of(),
        named ? directory.group(1) : file,
        Optional.empty());
  }

  /** An expression replaces the two older ways, of which a package may use either or both. */
  private static List<String> pipLicenses(List<String> headers) {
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

  /** The modules under /lib/modules, with details from {@code modinfo} if the image has it. */
  static List<Software> kernelModules(Sections sections) {
    Map<String, List<String>> described = new HashMap<>();
    List<String> current = new ArrayList<>();
    for (String line : sections.lines("modinfo")) {
      if (line.startsWith("filename:")) {
        current = new ArrayList<>();
        described.put(Sections.value(List.of(line), "filename:"), current);
      }
      current.add(line);
    }
    return sections.lines("modules").stream()
        .map(MODULE_FILE::matcher)
        .filter(Matcher::matches)
        .map(file -> module(file, described.getOrDefault(file.group(), List.of())))
        .toList();
  }

  private static Software module(Matcher file, List<String> fields) {
    String version = Sections.value(fields, "version:");
    return new Software(
        Software.Ecosystem.KERNEL_MODULE,
        file.group(2).replace('-', '_'),
        version.isEmpty() ? file.group(1) : version,
        Sections.values(fields, "license:"),
        Map.of("kernel", file.group(1)),
        file.group(),
        Optional.empty());
  }
}
