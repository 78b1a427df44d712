package dev.ingot.profile;

import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A signed package repository.
 *
 * @param suite for apt, which requires it; ends in "/" for a flat repository
 * @param priority apt's pin priority or dnf's priority
 * @param keys never empty
 */
public record Repository(
    String name,
    String url,
    Optional<String> suite,
    List<String> components,
    Optional<Integer> priority,
    List<Located<SigningKey>> keys,
    SourceLocation location) {

  /** Where a key comes from. */
  public sealed interface SigningKey {}

  /** A key in a local file. */
  public record KeyFile(Path file) implements SigningKey {}

  /** A key at an HTTPS address. */
  public record KeyUrl(URI url) implements SigningKey {}
}
