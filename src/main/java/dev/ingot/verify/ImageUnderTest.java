package dev.ingot.verify;

import dev.ingot.check.CheckContext;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Image;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.report.Report;
import dev.ingot.system.Invocation;
import java.util.Optional;

/**
 * An image and the checks to run on it. No layer is fetched until a target asks for it.
 *
 * @param name as the user wrote it
 */
public record ImageUnderTest(
    String name, Image image, ChecksLabel checks, Engines engines, Invocation invocation) {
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
    return new ImageTransfer(invocation, engine()).ensure(image);
  }
}
