package dev.ingot.verify;

import dev.ingot.check.Finding;
import dev.ingot.check.Status;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises an engine's refusal to start a container for a known reason. No probe runs then, so
 * the engine's message is the only evidence.
 */
final class StartFailure {
  /** How a shell or a pod reports that nothing ran. No output of the image can start with it. */
  private static final Pattern NOTHING_RAN =
      Pattern.compile("cannot start a shell: |the pod cannot start |its container ended at once ");

  /** Podman, Docker and CRI-O name the account. containerd does not. */
  private static final Pattern NO_ACCOUNT =
      Pattern.compile("unable to find (user|group) ([^\\s:]+)|no (user|group)s found");

  private static final Pattern BAD_DIRECTORY =
      Pattern.compile(
          "(?i)workdir \"[^\"]*\" (exists on container \\S+ but is not a directory|does not exist)"
              + "|cannot mkdir: .* is not a directory|chdir to cwd .* failed: [a-z ]+");

  private static final Pattern NO_CDI_DEVICE = Pattern.compile("unresolvable CDI devices (\\S+)");

  private StartFailure() {}

  /**
   * The image's failure, if that is what caused {@code finding}.
   *
   * @param user from the image's config, as USER or USER:GROUP
   */
  static Optional<Finding> behind(Finding finding, String user) {
    String error = finding.summary();
    if (finding.status() != Status.ERROR || !NOTHING_RAN.matcher(error).lookingAt()) {
      return Optional.empty();
    }
    Matcher directory = BAD_DIRECTORY.matcher(error);
    Optional<Finding> failure =
        directory.find()
            ? Optional.of(
                Finding.fail(
                        "the image cannot start in its working directory: %s", directory.group())
                    .remedy("Set \"workdir\" to a directory that the image's user can enter."))
            : missingAccount(error, user);
    return failure.map(it -> it.quoting(error));
  }

  /** Explains an error that came from the machine's settings, and returns any other finding. */
  static Finding explainHost(Finding finding) {
    Matcher device = NO_CDI_DEVICE.matcher(finding.summary());
    if (!NOTHING_RAN.matcher(finding.summary()).lookingAt() || !device.find()) {
      return finding;
    }
    return Finding.error("the engine has no CDI file that it can read for %s", device.group(1))
        .remedy(
            "Podman before 5.1 cannot read the CDI 0.7 file that NVIDIA's toolkit writes from 1.19.1. Upgrade Podman, or write the file with: nvidia-ctk cdi generate --feature-flag no-additional-gids-for-device-nodes --output /var/run/cdi/nvidia.yaml")
        .quoting(finding.summary());
  }

  private static Optional<Finding> missingAccount(String error, String user) {
    Matcher found = NO_ACCOUNT.matcher(error);
    if (!found.find()) {
      return Optional.empty();
    }
    String kind = found.group(found.group(1) == null ? 3 : 1);
    String name = user.replaceFirst(kind.equals("user") ? ":.*" : "^[^:]*:?", "");
    // A number needs no entry, so such an error is about the engine's storage.
    if (name.matches("[0-9]*") || (found.group(2) != null && !found.group(2).equals(name))) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.fail("the image cannot start: it has no %s \"%s\"", kind, name)
            .remedy("Create the %s in the image, or set \"user\" to a number.".formatted(kind)));
  }
}
