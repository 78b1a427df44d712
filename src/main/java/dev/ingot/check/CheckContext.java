package dev.ingot.check;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is being verified, for the few checks that must know.
 *
 * @param kind empty on a bare machine
 * @param entrypoint the image's own, as are {@code cmd} and {@code labels}
 */
public record CheckContext(
    Optional<Kind> kind, List<String> entrypoint, List<String> cmd, Map<String, String> labels) {
  public static final CheckContext BARE =
      new CheckContext(Optional.empty(), List.of(), List.of(), Map.of());

  /** Whose fault it is that cards are present and none is driven: whoever brings the kernel. */
  public Blame kernelOwner() {
    return kind.filter(image -> image != Kind.CONTAINER).isPresent() ? Blame.IMAGE : Blame.HOST;
  }
}
