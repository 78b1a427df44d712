package dev.ingot.verify.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.Digest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The options that apply only to Kubernetes.
 *
 * @param nodeImage provides {@code chroot} on a node
 * @param resource the device resource, in place of the vendor's usual one
 */
public record PodOptions(String nodeImage, Optional<Patch> patch, Optional<String> resource) {

  /** The text of {@code --pod-patch}, and the name of its file. */
  public record Patch(String file, String text) {}

  /** See {@link dev.ingot.report.TargetResult#options}. */
  public List<String> recorded() {
    return Stream.concat(
            patch.map(it -> "--pod-patch=" + Digest.of(it.text().getBytes(UTF_8))).stream(),
            resource.map(name -> "--resource=" + name).stream())
        .toList();
  }
}
