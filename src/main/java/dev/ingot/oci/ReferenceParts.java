package dev.ingot.oci;

import java.util.Optional;
import java.util.regex.Pattern;

/** {@code NAME[:TAG][@DIGEST]}, which both kinds of reference share. */
record ReferenceParts(String name, Optional<String> tag, Optional<Digest> digest) {
  private static final Pattern DIGEST = Pattern.compile("@sha\\d+:[^/@]*\\z");

  static ReferenceParts split(String text) {
    int at = DIGEST.matcher(text).results().mapToInt(match -> match.start()).findAny().orElse(-1);
    Optional<Digest> digest =
        at < 0 ? Optional.empty() : Optional.of(Digest.parse(text.substring(at + 1)));
    String rest = at < 0 ? text : text.substring(0, at);
    int colon = rest.lastIndexOf(':');
    return colon > rest.lastIndexOf('/')
        ? new ReferenceParts(
            rest.substring(0, colon), Optional.of(rest.substring(colon + 1)), digest)
        : new ReferenceParts(rest, Optional.empty(), digest);
  }

  @Override
  public String toString() {
    return name + tag.map(":"::concat).orElse("") + digest.map(value -> "@" + value).orElse("");
  }
}
