package dev.ingot.verify.fleet;

import dev.ingot.check.Kind;
import dev.ingot.oci.Platform;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Visit;
import java.util.Optional;

/** What an image must be for other machines to run exactly that content. */
public final class Pulled {
  private Pulled() {}

  /** The image, if machines are to run it in a container. A bootable one they have booted. */
  public static Optional<ImageUnderTest> container(Visit visit) {
    return visit.subject().filter(underTest -> underTest.checks().suite().kind() == Kind.CONTAINER);
  }

  public static void vet(Visit visit) {
    container(visit).ifPresent(Pulled::image);
  }

  public static StoredImage image(ImageUnderTest underTest) {
    return underTest
        .stored()
        .filter(image -> image.reference() instanceof RegistryReference)
        .orElseThrow(
            () ->
                Failure.input(
                    "%s is only on this machine, and a fleet pulls its image from a registry.\nPush it, as with build --push REPO, and verify the reference that is printed."
                        .formatted(underTest.name())));
  }

  /** A run is about one image, so an index's image for another platform cannot stand in. */
  public static void requirePlatform(Visit visit, Platform machine) {
    visit
        .subject()
        .flatMap(ImageUnderTest::stored)
        .map(image -> image.config().platform())
        .filter(platform -> !machine.matches(platform))
        .ifPresent(
            platform -> {
              throw Failure.environment(
                  "the machine is %s, and the image is for %s\nVerify such machines in a run of their own."
                      .formatted(machine, platform));
            });
  }
}
