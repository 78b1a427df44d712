package dev.ingot.builder;

import dev.ingot.builder.engine.EngineBuild;
import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Plan;
import dev.ingot.builder.plan.Step;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Image;
import dev.ingot.oci.Reference;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.profile.BaseSource;
import dev.ingot.system.Failure;
import dev.ingot.yaml.Located;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Gets a plan's foundation to its destination: one that exists if possible, else a new one. */
final class FoundationResolver<T> {
  private final BuildJob job;
  private final Destination<T> destination;
  private final BaseResolver bases;

  /** A foundation at its destination, and its base unless that is a bootstrap. */
  record Founded<T>(T image, Optional<BaseResolver.Found> base) {}

  FoundationResolver(BuildJob job, Destination<T> destination) {
    this.job = job;
    this.destination = destination;
    this.bases = new BaseResolver(job);
  }

  Founded<T> provide(List<Located<BaseSource>> sources) {
    return bases.firstOf(sources, this::upon).get();
  }

  /** Fails if the base cannot be had. The rest is put off, as its failures are not the base's. */
  private Supplier<Founded<T>> upon(BaseSource source) {
    // No two bootstraps are alike, so such a base counts by its name, as a step does.
    Optional<Image> known =
        source instanceof BaseSource.Bootstrap
            ? Optional.empty()
            : Optional.of(bases.fetch(source));
    Supplier<T> foundation = upon(source, known);
    return () ->
        new Founded<>(foundation.get(), known.map(base -> new BaseResolver.Found(source, base)));
  }

  private Supplier<T> upon(BaseSource source, Optional<Image> known) {
    Plan.Foundation steps = job.plan().foundation();
    if (steps.steps().isEmpty()) {
      Image base = known.orElseGet(() -> bases.fetch(source));
      return () -> destination.receive(base, Optional.empty(), Optional.empty());
    }
    String identity = known.map(base -> base.configDigest().toString()).orElseGet(source::toString);
    Fingerprint fingerprint = Fingerprint.of(steps, identity, job.platform());
    Optional<Supplier<T>> reused =
        job.options().refresh()
            ? Optional.empty()
            : reuse(fingerprint, known.flatMap(StoredImage::from));
    if (reused.isPresent()) {
      return reused.get();
    }
    Engine engine = engineFor(steps);
    Image base = known.orElseGet(() -> bases.fetch(source));
    return () -> build(engine, base, fingerprint);
  }

  private Optional<Supplier<T>> reuse(Fingerprint fingerprint, Optional<StoredImage> base) {
    Optional<Image> own = destination.isEngine() ? inEngine(fingerprint) : Optional.empty();
    for (Reference cache : job.options().cacheFrom()) {
      Optional<T> received =
          job.attempt(
              "the foundation in " + cache,
              () ->
                  inRepository(cache, fingerprint)
                      // Another runner's --refresh must reach this one too.
                      .filter(
                          found -> own.isEmpty() || found.created().isAfter(own.get().created()))
                      .map(found -> take(found, base, cache.toString(), fingerprint)));
      if (received.isPresent()) {
        return Optional.of(received::get);
      }
    }
    return (destination.isEngine() ? own : inEngine(fingerprint))
        .map(found -> () -> take(found, base, "the engine", fingerprint));
  }

  private Optional<Image> inEngine(Fingerprint fingerprint) {
    return job.engines()
        .find()
        .<Image>flatMap(engine -> engine.inspect(fingerprint.nameInEngine()))
        .filter(fingerprint::marks);
  }

  private Optional<Image> inRepository(Reference cache, Fingerprint fingerprint) {
    Optional<Image> found =
        job.stores()
            .open(cache)
            .findManifest(fingerprint.tag())
            .map(
                manifest ->
                    job.stores().resolve(cache.withDigest(manifest.digest()), job.platform()));
    if (found.isPresent() && !fingerprint.marks(found.get())) {
      throw Failure.environment(fingerprint.tag() + " names another image");
    }
    return found;
  }

  private T take(
      Image foundation, Optional<StoredImage> base, String origin, Fingerprint fingerprint) {
    job.progress()
        .note(
            "Foundation %s: reused from %s, %s old"
                .formatted(fingerprint.digest().shortHex(), origin, Age.of(foundation.created())));
    return destination.receive(foundation, base, Optional.of(fingerprint));
  }

  private Engine engineFor(Plan.Foundation foundation) {
    Step first = foundation.steps().get(0);
    return job.engines()
        .require(
            "%s: no foundation is cached, and the step \"%s\""
                .formatted(first.location(), first.name()));
  }

  private T build(Engine engine, Image base, Fingerprint fingerprint) {
    destination.checkOpen();
    job.progress()
        .note("Foundation %s: building with %s".formatted(fingerprint.digest().shortHex(), engine));
    EngineImage built =
        new EngineBuild(job, engine)
            .foundation(fingerprint, new ImageTransfer(job.invocation(), engine).ensure(base));
    job.invocation().cleanup().throwIfStopping();
    engine.tag(built.id(), fingerprint.nameInEngine());
    return destination.receive(built, StoredImage.from(base), Optional.of(fingerprint));
  }
}
