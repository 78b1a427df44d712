package dev.ingot.check;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is being verified, for the few checks that must know.
 *
 * @param kind empty when a machine is verified without an image
 * @param entrypoint from the image's config, like {@code cmd} and {@code labels}
 */
public record CheckContext(
    Optional<Kind> kind, List<String> entrypoint, List<String> cmd, Map<String, String> labels) {
  public static final CheckContext NO_IMAGE =
      new CheckContext(Optional.empty(), List.of(), List.of(), Map.of());

  /** What supplies the kernel, and is therefore to blame for a missing or broken driver. */
  public Blame kernelOwner() {
    return kind.filter(image -> image != Kind.CONTAINER).isPresent() ? Blame.IMAGE : Blame.HOST;
  }
}
