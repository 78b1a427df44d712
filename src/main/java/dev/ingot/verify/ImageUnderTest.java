package dev.ingot.verify;

import com.google.common.base.Suppliers;
import dev.ingot.check.CheckContext;
import dev.ingot.check.boot.BootcStatus;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Image;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.layer.LayerHistory;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.report.Report;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Sh;
import dev.ingot.verify.apptainer.ApptainerImage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * An image and the checks to run on it. No layer is fetched until a target needs it.
 *
 * @param name as the user wrote it
 * @param layers reads the layers when first asked, once for all machines
 */
public record ImageUnderTest(
    String name,
    Image image,
    ChecksLabel checks,
    Engines engines,
    Invocation invocation,
    Supplier<LayerHistory> layers) {

  public ImageUnderTest(
      String name, Image image, ChecksLabel checks, Engines engines, Invocation invocation) {
    this(
        name,
        image,
        checks,
        engines,
        invocation,
        Suppliers.memoize(() -> readLayers(image, engines, invocation)));
  }

  private static LayerHistory readLayers(Image image, Engines engines, Invocation invocation) {
    return image instanceof StoredImage stored
        ? LayerHistory.of(stored, invocation.progress())
        : engines.require("verifying an image").layerHistory((EngineImage) image);
  }

  /** How a report identifies the image. */
  public Report.Image identity() {
    return new Report.Image(
        name, stored().map(it -> it.manifest().digest()).orElse(null), image.configDigest());
  }

  public CheckContext context() {
    return new CheckContext(
        Optional.of(checks.suite().kind()), image.entrypoint(), image.cmd(), image.labels());
  }

  /** Empty if the image is only in the engine. */
  public Optional<StoredImage> stored() {
    return StoredImage.from(image);
  }

  /** This machine's engine. Remote targets do not need one. */
  public Engine engine() {
    return engines.require("verifying an image");
  }

  /** The image in this machine's engine, which pulls or loads it if necessary. */
  public EngineImage inEngine() {
    return new ImageTransfer(invocation, engine()).ensureChecked(image);
  }

  public boolean usesApptainer() {
    return engines.choice() == EngineChoice.APPTAINER;
  }

  /** The image's shell in this machine's engine, with no network, device or mount. */
  public ContainerShell localShell() {
    if (usesApptainer()) {
      return new ApptainerImage(this).onThisMachine();
    }
    return new EngineShell.InLocalEngine(
        invocation.processes(), engine(), EngineShell.isolated(inEngine().id()));
  }

  /** The image in a registry, from which other machines can pull exactly the same content. */
  public StoredImage inRegistry() {
    return stored()
        .filter(it -> it.reference() instanceof RegistryReference)
        .orElseThrow(
            () ->
                Failure.input(
                    "%s is only on this machine, and a fleet pulls its image from a registry.\nPush it, as with build --push REPO, and verify the reference that is printed."
                        .formatted(name)));
  }

  /** The digests by which bootc may know the image, and the command that switches to it. */
  BootcStatus.ExpectedImage expectedByBootc() {
    Set<String> digests = new HashSet<>(Set.of(image.configDigest().toString()));
    List<String> command = new ArrayList<>(List.of("bootc", "switch"));
    if (stored().isEmpty()) {
      inEngine().repoDigests().forEach(it -> digests.add(it.substring(it.indexOf('@') + 1)));
      command.addAll(
          name.startsWith("localhost/")
              ? List.of("--transport", "containers-storage", name)
              : List.of(name));
    } else {
      StoredImage stored = stored().get();
      digests.add(stored.manifest().digest().toString());
      command.addAll(
          stored.reference() instanceof RegistryReference pinned
              ? List.of(pinned.toString())
              : List.of("--transport", "oci", name.replaceFirst("^oci:", "")));
    }
    return new BootcStatus.ExpectedImage(digests, Sh.join(command));
  }
}
