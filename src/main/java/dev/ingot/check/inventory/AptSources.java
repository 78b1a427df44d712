package dev.ingot.check.inventory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The sources that apt has enabled, in both of its formats: one for each address and component. */
final class AptSources {

  private static final Pattern ONE_LINE =
      Pattern.compile("\\s*deb(?:-src)?\\s+(?:\\[([^]]*)]\\s*)?(\\S+)\\s+\\S+(.*)");
  private static final List<String> INSECURE_OPTIONS = List.of("trusted", "allow-insecure");

  private AptSources() {}

  static List<Source> read(Sections sections) {
    boolean lax = sections.lines("apt-config").contains("lax='true'");
    List<Source> all = new ArrayList<>();
    for (var file : sections.files("apt", "\\.list|\\.sources").entrySet()) {
      boolean oneLineFormat = file.getKey().endsWith(".list");
      for (var entry : oneLineFormat ? oneLiners(file.getValue()) : stanzas(file.getValue())) {
        all.addAll(sources(entry, file.getKey(), lax));
      }
    }
    return all;
  }

  private static List<Source> sources(Map<String, String> entry, String file, boolean lax) {
    if (entry.getOrDefault("enabled", "").strip().matches("(?i)0|no|false|off|without|disable")) {
      return List.of();
    }
    boolean unsigned =
        lax
            || INSECURE_OPTIONS.stream()
                .anyMatch(key -> Sections.isTrue(entry.getOrDefault(key, "")));
    List<String> components = Sections.words(entry.getOrDefault("components", ""));
    List<Source> sources = new ArrayList<>();
    for (String address : Sections.words(entry.getOrDefault("uris", ""))) {
      for (String component : components.isEmpty() ? List.of("") : components) {
        sources.add(new Source(List.of(component, address), file, unsigned));
      }
    }
    return sources;
  }

  private static List<Map<String, String>> oneLiners(List<String> lines) {
    List<Map<String, String>> entries = new ArrayList<>();
    for (String line : lines) {
      Matcher parts = ONE_LINE.matcher(line.replaceFirst("#.*", ""));
      if (parts.matches()) {
        Map<String, String> entry =
            new HashMap<>(Map.of("uris", parts.group(2), "components", parts.group(3)));
        for (String option : Sections.words(Objects.requireNonNullElse(parts.group(1), ""))) {
          INSECURE_OPTIONS.stream()
              .filter(key -> option.startsWith(key + "="))
              .forEach(key -> entry.put(key, option.substring(key.length() + 1)));
        }
        entries.add(entry);
      }
    }
    return entries;
  }

  private static List<Map<String, String>> stanzas(List<String> lines) {
    List<Map<String, String>> entries = new ArrayList<>(List.of(new HashMap<>()));
    String key = "";
    for (String line : lines) {
      Map<String, String> entry = entries.get(entries.size() - 1);
      if (line.isEmpty()) {
        entries.add(new HashMap<>());
      } else if (Character.isWhitespace(line.charAt(0))) {
        entry.merge(key, line, String::concat);
      } else if (!line.startsWith("#") && line.contains(":")) {
        key = line.substring(0, line.indexOf(':')).strip().toLowerCase(Locale.ROOT);
        entry.put(key, line.substring(line.indexOf(':') + 1));
      }
    }
    return entries;
  }
}
