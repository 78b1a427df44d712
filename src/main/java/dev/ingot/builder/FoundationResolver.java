package dev.ingot.builder;

import dev.ingot.builder.Destination.Received;
import dev.ingot.builder.engine.EngineBuild;
import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Layers;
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
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Gets a plan's foundation to the destination. It reuses one if it can, and builds one otherwise.
 */
final class FoundationResolver {
  private final BuildJob job;
  private final Destination destination;
  private final BaseResolver bases;

  /** A foundation at its destination, and its base unless that is bootstrapped. */
  record Resolved(Received received, Optional<BaseResolver.Found> base) {}

  /** A foundation, and what it is stored under. */
  private record Copy(Image image, Fingerprint fingerprint) {
    Instant created() {
      return image.created();
    }
  }

  FoundationResolver(BuildJob job, Destination destination) {
    this.job = job;
    this.destination = destination;
    this.bases = new BaseResolver(job);
  }

  /** {@code checkLabels} gets the base's labels before any step runs, and may refuse the base. */
  Resolved resolve(List<Located<BaseSource>> sources, Consumer<Map<String, String>> checkLabels) {
    return bases.firstOf(sources, source -> prepare(source, checkLabels)).get();
  }

  /**
   * Fails if this base is unavailable, so that the next one is tried. The remaining work is
   * returned and not run, because another base would not cure its failures.
   */
  private Supplier<Resolved> prepare(BaseSource source, Consumer<Map<String, String>> checkLabels) {
    // No two bootstraps give the same bytes, so such a base is identified by its name.
    Optional<Image> known =
        source instanceof BaseSource.Bootstrap
            ? Optional.empty()
            : Optional.of(bases.fetch(source));
    checkLabels.accept(known.map(Image::labels).orElse(Map.of()));
    Supplier<Received> work = reuseOrBuild(source, known);
    return () -> new Resolved(work.get(), known.map(base -> new BaseResolver.Found(source, base)));
  }

  private Supplier<Received> reuseOrBuild(BaseSource source, Optional<Image> known) {
    Plan.Foundation steps = job.plan().foundation();
    if (steps.steps().isEmpty()) {
      Image base = known.orElseGet(() -> bases.fetch(source));
      return () -> destination.receive(base, Optional.empty(), Optional.empty());
    }
    String identity = known.map(base -> base.configDigest().toString()).orElseGet(source::toString);
    Fingerprint fingerprint = Fingerprint.of(steps, identity, job.platform());
    Optional<Supplier<Received>> reused =
        job.options().refresh() ? Optional.empty() : reuse(fingerprint, known);
    if (reused.isPresent()) {
      return reused.get();
    }
    Engine engine = engineFor(steps);
    Image base = known.orElseGet(() -> bases.fetch(source));
    return () -> build(engine, base, fingerprint);
  }

  private Optional<Supplier<Received>> reuse(Fingerprint fingerprint, Optional<Image> base) {
    // Whichever copy is nearer to the destination is tried first.
    boolean engineFirst = destination instanceof EngineDestination;
    Supplier<Optional<Copy>> inEngine =
        () -> newest(fingerprint, /* fromEngine= */ true, this::inEngine);
    Optional<Copy> own = engineFirst ? inEngine.get() : Optional.empty();
    for (Reference cache : job.options().cacheFrom()) {
      Optional<Received> received =
          job.attempt(
              "the foundation in " + cache,
              () ->
                  newest(fingerprint, /* fromEngine= */ false, form -> inRepository(cache, form))
                      // Another runner's --refresh must take effect here too.
                      .filter(
                          found -> own.isEmpty() || found.created().isAfter(own.get().created()))
                      .map(found -> receive(found, base, cache.toString())));
      if (received.isPresent()) {
        return Optional.of(received::get);
      }
    }
    return (engineFirst ? own : inEngine.get())
        .map(found -> () -> receive(found, base, "the engine"));
  }

  private Optional<Copy> newest(
      Fingerprint fingerprint, boolean fromEngine, Function<Fingerprint, Optional<Image>> find) {
    // Layers can be split as they leave an engine, but never joined again.
    Layers wanted = job.options().layers();
    boolean takesEither =
        wanted == Layers.PACKAGES && (fromEngine || destination instanceof EngineDestination);
    return (takesEither ? Stream.of(Layers.STEPS, wanted) : Stream.of(wanted))
        .map(fingerprint::with)
        .flatMap(form -> find.apply(form).map(image -> new Copy(image, form)).stream())
        .max(Comparator.comparing(Copy::created));
  }

  private Optional<Image> inEngine(Fingerprint fingerprint) {
    return job.engines()
        .find()
        .<Image>flatMap(engine -> engine.inspect(fingerprint.nameInEngine()))
        .filter(fingerprint::matches);
  }

  private Optional<Image> inRepository(Reference cache, Fingerprint fingerprint) {
    Optional<Image> found =
        job.stores()
            .open(cache)
            .findManifest(fingerprint.tag())
            .map(
                manifest ->
                    job.stores().resolve(cache.withDigest(manifest.digest()), job.platform()));
    if (found.isPresent() && !fingerprint.matches(found.get())) {
      throw Failure.environment(fingerprint.tag() + " names another image");
    }
    return found;
  }

  private Received receive(Copy copy, Optional<Image> base, String origin) {
    job.progress()
        .note(
            "Foundation %s: reused from %s, %s old"
                .formatted(copy.fingerprint().digest().shortHex(), origin, Age.of(copy.created())));
    job.noteReuseOfSecrets();
    return deliver(copy, base);
  }

  /** A base that was not fetched is a bootstrapped one, which has a single layer. */
  private Received deliver(Copy copy, Optional<Image> base) {
    int baseLayers = base.map(image -> image.diffIds().size()).orElse(1);
    return destination.receive(
        copy.image(),
        base.flatMap(StoredImage::from),
        Optional.of(new Destination.Source(copy.fingerprint(), baseLayers)));
  }

  private Engine engineFor(Plan.Foundation foundation) {
    Step first = foundation.steps().get(0);
    return job.engines()
        .require(
            "%s: no foundation is cached, and the step \"%s\""
                .formatted(first.location(), first.name()));
  }

  private Received build(Engine engine, Image base, Fingerprint fingerprint) {
    destination.checkWritable();
    job.progress()
        .note("Foundation %s: building with %s".formatted(fingerprint.digest().shortHex(), engine));
    EngineImage start = new ImageTransfer(job.invocation(), engine).ensure(base);
    EngineImage built =
        new Refreshes(job)
            .around(
                base.configDigest(),
                last -> new EngineBuild(job, engine).foundation(fingerprint, start, last));
    job.invocation().cleanup().throwIfStopping();
    engine.tag(built.id(), fingerprint.nameInEngine());
    return deliver(new Copy(built, fingerprint), Optional.of(base));
  }
}
