package dev.ingot.oci.registry;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a {@code WWW-Authenticate} header asks for. The scheme and names are in lower case. */
record Challenge(String scheme, Map<String, String> parameters) {
  // A bare word starts a challenge, and NAME=VALUE belongs to the one before it.
  private static final Pattern ITEM =
      Pattern.compile("([\\w-]++)(?:\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s,]*+)))?");

  /** Bearer if it is on offer, or else Basic. */
  static Optional<Challenge> choose(List<String> headers) {
    List<Challenge> offered = parse(String.join(", ", headers));
    return offered.stream()
        .filter(Challenge::isBearer)
        .findFirst()
        .or(() -> offered.stream().filter(it -> it.scheme.equals("basic")).findFirst());
  }

  boolean isBearer() {
    return scheme.equals("bearer") && parameters.containsKey("realm");
  }

  String parameter(String name) {
    return parameters.getOrDefault(name, "");
  }

  List<String> scopes() {
    return Stream.of(parameter("scope").split(" ")).filter(scope -> !scope.isEmpty()).toList();
  }

  private static List<Challenge> parse(String header) {
    List<Challenge> challenges = new ArrayList<>();
    Map<String, String> parameters = new HashMap<>();
    for (Matcher item = ITEM.matcher(header); item.find(); ) {
      String name = item.group(1).toLowerCase(Locale.ROOT);
      if (item.group(2) != null) {
        parameters.put(name, item.group(2).replaceAll("\\\\(.)", "$1"));
      } else if (item.group(3) != null) {
        parameters.put(name, item.group(3));
      } else {
        parameters = new HashMap<>();
        challenges.add(new Challenge(name, parameters));
      }
    }
    return challenges;
  }
}
