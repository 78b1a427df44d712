package dev.ingot.check.inventory;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Conda's packages and channels, in every environment. */
final class Conda {

  private static final Pattern RECORD =
      Pattern.compile("(.*)/conda-meta/(.+?)(?:-([^-]+)-([^-]+))?\\.json");
  private static final Pattern SUBDIR = Pattern.compile("/(noarch|(linux|osx|win)-\\w+)(/[^/]*)?$");

  /** The ways in which conda and mamba write Anaconda's own channels. */
  private static final Pattern DEFAULTS =
      Pattern.compile(
          "defaults|(.*/)?pkgs/(main|r|free|pro|msys2)|.*//repo\\.(anaconda\\.(com|cloud)|continuum\\.io)(/.*)?"
              + "|(.*//conda\\.anaconda\\.org/)?(main|anaconda|r)");

  private Conda() {}

  static List<Software> packages(Sections sections) {
    List<Software> all = new ArrayList<>();
    for (var file : sections.files("conda", "\\.json").entrySet()) {
      Matcher record = RECORD.matcher(file.getKey());
      if (record.matches()) {
        all.add(read(record, file.getValue()));
      }
    }
    return all;
  }

  /** The channels that a condarc lists, whether or not a package came from them yet. */
  static List<Source> channels(Sections sections) {
    List<Source> all = new ArrayList<>();
    sections
        .files("condarc", "/\\.?condarc|/\\.mambarc|/condarc\\.d/[^:]*")
        .forEach((file, lines) -> listed(lines).forEach(name -> all.add(channel(name, "", file))));
    return all;
  }

  private static Software read(Matcher record, List<String> fields) {
    String channel = field(fields, "channel");
    String url = field(fields, "url");
    Optional<Source> source =
        Optional.of(channel.isEmpty() ? url : channel)
            .filter(name -> !name.isEmpty())
            .map(name -> channel(name, url, record.group(1)));
    return new Software(
        Software.Ecosystem.CONDA,
        record.group(2),
        Objects.requireNonNullElse(record.group(3), ""),
        List.of(field(fields, "license")),
        Map.of(
            "build", Objects.requireNonNullElse(record.group(4), ""),
            "subdir", field(fields, "subdir"),
            "channel", source.map(it -> it.names().get(0)).orElse("")),
        record.group(1),
        source);
  }

  private static Source channel(String written, String url, String location) {
    String channel = SUBDIR.matcher(written.replaceFirst("/+$", "")).replaceFirst("");
    String address = SUBDIR.matcher(url).replaceFirst("");
    if (DEFAULTS.matcher(channel).matches() || DEFAULTS.matcher(address).matches()) {
      String usual =
          channel.contains("://") || !address.isEmpty()
              ? ""
              : "https://repo.anaconda.com/pkgs/main";
      return new Source(List.of("defaults", channel, address, usual), location, false);
    }
    return new Source(
        List.of(channel.replaceFirst(".*/(?=.)", ""), channel, address), location, false);
  }

  private static String field(List<String> fields, String name) {
    return Sections.value(fields, "\"" + name + "\":").replace("\"", "").replace("\\/", "/");
  }

  /** The items of "channels", in block or flow style. */
  private static List<String> listed(List<String> lines) {
    StringBuilder items = new StringBuilder();
    boolean inside = false;
    for (String line : lines) {
      String text = line.replaceFirst("(^|\\s)#.*", "");
      if (text.matches("[\"']?\\w.*")) {
        inside = text.matches("[\"']?channels[\"']? *:.*");
        text = text.substring(text.indexOf(':') + 1);
      }
      if (inside) {
        items.append(' ').append(text.replaceFirst("^\\s*-", "").replaceAll("[\\[\\],\"']", " "));
      }
    }
    return Sections.words(items.toString());
  }
}
