package dev.ingot.oci;

import com.google.cloud.tools.jib.api.ImageReference;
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
  private static final Pattern PORT = Pattern.compile("(.*):(\\d{1,9})");
  private static final Pattern IPV6 = Pattern.compile("\\[[0-9a-f:]+]");

  public RegistryReference {
    tag.ifPresent(ReferenceParts::checkTag);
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
    int slash = name.indexOf('/');
    boolean hasHost = slash > 0 && namesHost(name.substring(0, slash));
    String registry = hasHost ? canonical(name.substring(0, slash)) : DOCKER_HUB;
    String repository = hasHost ? name.substring(slash + 1) : name;
    if (!isHost(registry)) {
      throw malformed(text, "\"%s\" is not a HOST or HOST:PORT".formatted(registry));
    }
    if (!ImageReference.isValidRepository(repository)) {
      throw malformed(
          text,
          name.startsWith("/") || name.startsWith(".")
              ? "write oci:DIR for a directory"
              : "a name is lower-case letters and digits, joined by \"/\", \".\", \"_\" or \"-\"");
    }
    if (registry.equals(DOCKER_HUB) && !repository.contains("/")) {
      repository = "library/" + repository;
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

  private static boolean namesHost(String firstPart) {
    return firstPart.equals("localhost") || firstPart.indexOf('.') > 0 || firstPart.contains(":");
  }

  private static boolean isHost(String registry) {
    Matcher port = PORT.matcher(registry);
    if (port.matches() && Integer.parseInt(port.group(2)) > 65535) {
      return false;
    }
    String host = port.matches() ? port.group(1) : registry;
    return IPV6.matcher(host).matches()
        || (!host.contains(":") && ImageReference.isValidRegistry(host));
  }

  private static Failure malformed(String text, String advice) {
    return Failure.input("\"%s\" is not an image reference: %s".formatted(text, advice));
  }
}
