package dev.ingot.check.inventory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The repositories that dnf has enabled. */
final class DnfRepositories {

  private record Section(String id, String file, Map<String, String> settings) {

    /** dnf 5 has a second name for it. */
    Optional<Boolean> checksSignatures() {
      return Stream.of("pkg_gpgcheck", "gpgcheck")
          .map(settings::get)
          .filter(Objects::nonNull)
          .findFirst()
          .map(Sections::isTrue);
    }

    Source toSource(boolean checksByDefault) {
      List<String> names = new ArrayList<>(List.of(id));
      for (String key : List.of("baseurl", "mirrorlist", "metalink")) {
        names.addAll(Sections.words(settings.getOrDefault(key, "").replace(',', ' ')));
      }
      return new Source(names, file, !checksSignatures().orElse(checksByDefault));
    }
  }

  private DnfRepositories() {}

  static List<Source> read(Sections output) {
    List<Section> sections = new ArrayList<>();
    output
        .files("dnf", "\\.repo|\\.conf")
        .forEach((file, lines) -> sections.addAll(sections(file, lines)));
    // Unless [main] says otherwise, dnf checks nothing.
    boolean checksByDefault =
        sections.stream()
            .filter(section -> section.id().equals("main") && section.file().endsWith(".conf"))
            .flatMap(section -> section.checksSignatures().stream())
            .reduce(false, (earlier, later) -> later);
    return sections.stream()
        .filter(section -> !section.id().equals("main"))
        .filter(section -> Sections.isTrue(section.settings().getOrDefault("enabled", "1")))
        .map(section -> section.toSource(checksByDefault))
        .toList();
  }

  private static List<Section> sections(String file, List<String> lines) {
    List<Section> sections = new ArrayList<>();
    Map<String, String> settings = new HashMap<>();
    String key = "";
    for (String line : lines) {
      String text = line.replaceFirst("(^|\\s)[#;].*", "").strip();
      if (text.startsWith("[") && text.endsWith("]")) {
        settings = new HashMap<>();
        sections.add(new Section(text.substring(1, text.length() - 1), file, settings));
      } else if (text.matches("\\w+\\s*=.*")) {
        key = text.substring(0, text.indexOf('=')).strip();
        settings.put(key, text.substring(text.indexOf('=') + 1));
      } else {
        settings.merge(key, " " + text, String::concat);
      }
    }
    return sections;
  }
}
