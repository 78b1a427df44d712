package dev.ingot.verify;

import dev.ingot.check.CheckContext;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.engine.NamedImage;
import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.report.Report;
import dev.ingot.system.Invocation;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * An image to verify, known by its digests and its checks before any layer is fetched.
 *
 * @param stored where it is, unless it is only in the engine
 * @param content has the image in this machine's engine
 */
public record ImageUnderTest(
    Report.Image identity,
    ChecksLabel checks,
    CheckContext context,
    Optional<StoredImage> stored,
    Engines engines,
    Supplier<EngineImage> content) {

  private static final String PURPOSE = "verifying an image";

  /** {@code fleet} is asked only if an index leaves a choice of platforms. */
  public static ImageUnderTest of(
      NamedImage named,
      Supplier<Optional<Platform>> fleet,
      ChecksSource source,
      Invocation invocation,
      Engines engines,
      Stores stores) {
    if (named instanceof NamedImage.InEngine local) {
      EngineImage image = local.image();
      ChecksLabel checks = source.of(named.name(), image.labels());
      return new ImageUnderTest(
          new Report.Image(named.name(), null, image.configDigest()),
          checks,
          new CheckContext(
              Optional.of(checks.suite().kind()), image.entrypoint(), image.cmd(), image.labels()),
          Optional.empty(),
          engines,
          () -> image);
    }
    NamedImage.InStore stored = (NamedImage.InStore) named;
    // A lone image of another platform may still run, under emulation.
    StoredImage image =
        stored.top().isImage()
            ? stores.images(stored.reference()).get(0)
            : stores.resolve(
                stored.reference(),
                onlyPlatform(stored.top())
                    .or(fleet)
                    .or(() -> engines.find().map(Engine::platform))
                    .orElseGet(Platform::current));
    ImageConfig config = image.config();
    ChecksLabel checks = source.of(named.name(), config.labels());
    return new ImageUnderTest(
        new Report.Image(named.name(), image.manifest().digest(), config.digest()),
        checks,
        new CheckContext(
            Optional.of(checks.suite().kind()), config.entrypoint(), config.cmd(), config.labels()),
        Optional.of(image),
        engines,
        () -> new ImageTransfer(invocation, engines.require(PURPOSE)).ensure(image));
  }

  /** Docker wraps even one image in an index, beside attestations of no known platform. */
  private static Optional<Platform> onlyPlatform(Manifest index) {
    List<Platform> offered =
        index.entries().stream()
            .flatMap(entry -> entry.platform().stream())
            .filter(platform -> !platform.os().equals("unknown"))
            .distinct()
            .toList();
    return offered.size() == 1 ? Optional.of(offered.get(0)) : Optional.empty();
  }

  /** This machine's. Targets elsewhere need none. */
  public Engine engine() {
    return engines.require(PURPOSE);
  }
}
