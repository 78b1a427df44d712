package dev.ingot.oci;

import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import dev.ingot.system.Failure;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An image in a registry, named in full: {@code debian} is {@code docker.io/library/debian}.
 *
 * @param registry a host in lower case, with its port if one was written
 */
public record RegistryReference(
    String registry, String repository, Optional<String> tag, Optional<Digest> digest)
    implements Reference {
  public static final String DOCKER_HUB = "docker.io";
  private static final int MAX_NAME_LENGTH = 255;
  private static final int MAX_PORT = 65535;

  /** By Docker's rule, a first component with a dot or a colon in it is a host. */
  private static final Pattern HOST = Pattern.compile("(?:[^/.][^/]*\\.|[^/]*:)[^/]*(?=/)");

  private static final Pattern PORT = Pattern.compile(":(\\d+)$");
  private static final Pattern IPV6 = Pattern.compile("^\\[[\\p{XDigit}:]+](?=(:\\d+)?/)");

  public RegistryReference {
    tag.ifPresent(Reference::checkTag);
  }

  /** Follows Docker's rules, so it also reads the name of an image in an engine. */
  public static RegistryReference parse(String text) {
    if (text.contains("://")) {
      throw malformed(text, "leave out the scheme, as in registry.example.com/team/image:tag");
    }
    ReferenceParts parts = ReferenceParts.split(text);
    String name = parts.name();
    if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
      throw malformed(text, "a name has 1 to " + MAX_NAME_LENGTH + " characters");
    }
    Matcher written = HOST.matcher(name);
    Optional<String> host = written.lookingAt() ? Optional.of(written.group()) : Optional.empty();
    ImageReference parsed = parseName(name).orElseThrow(() -> malformed(text, advice(name, host)));
    String repository = parsed.getRepository();
    // Jib takes a malformed host such as a_b.c for a part of the repository, lets the first part of
    // a repository have capitals, and accepts any number as a port.
    if ((host.isPresent() && repository.equals(name))
        || !ImageReference.isValidRepository(repository)
        || !host.map(RegistryReference::hasValidPort).orElse(true)) {
      throw malformed(text, advice(name, host));
    }
    String registry = canonical(host.orElse(parsed.getRegistry()));
    if (registry.equals(DOCKER_HUB) && !repository.contains("/")) {
      repository = "library/" + repository; // Jib adds it only if no host is written.
    }
    return new RegistryReference(registry, repository, parts.tag(), parts.digest());
  }

  /** One name for each registry, as Docker Hub has three. */
  public static String canonical(String registry) {
    String lower = registry.toLowerCase(Locale.ROOT);
    return switch (lower) {
      case "index.docker.io", "registry-1.docker.io" -> DOCKER_HUB;
      default -> lower;
    };
  }

  @Override
  public RegistryReference withTag(String newTag) {
    return new RegistryReference(registry, repository, Optional.of(newTag), Optional.empty());
  }

  @Override
  public RegistryReference withDigest(Digest newDigest) {
    return new RegistryReference(registry, repository, Optional.empty(), Optional.of(newDigest));
  }

  @Override
  public String name() {
    return registry + "/" + repository;
  }

  @Override
  public String toString() {
    return new ReferenceParts(name(), tag, digest).toString();
  }

  /**
   * Jib knows no IPv6 addresses, so it gets a host name instead. The tag stops it from treating
   * {@code scratch} as a keyword.
   */
  private static Optional<ImageReference> parseName(String name) {
    try {
      return Optional.of(
          ImageReference.parse(IPV6.matcher(name).replaceFirst("ipv6.invalid") + ":latest"));
    } catch (InvalidImageReferenceException e) {
      return Optional.empty();
    }
  }

  private static boolean hasValidPort(String host) {
    return PORT.matcher(host)
        .results()
        .map(port -> port.group(1))
        .allMatch(port -> port.length() <= 9 && Integer.parseInt(port) <= MAX_PORT);
  }

  private static String advice(String name, Optional<String> host) {
    if (host.isPresent()
        && ImageReference.isValidRepository(name.substring(host.get().length() + 1))) {
      return "\"%s\" is not a HOST or HOST:PORT".formatted(canonical(host.get()));
    }
    return name.startsWith("/") || name.startsWith(".")
        ? "write oci:DIR for a directory"
        : "a name is lower-case letters and digits, joined by \"/\", \".\", \"_\" or \"-\"";
  }

  private static Failure malformed(String text, String advice) {
    return Failure.input("\"%s\" is not an image reference: %s".formatted(text, advice));
  }
}
