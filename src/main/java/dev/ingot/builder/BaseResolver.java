package dev.ingot.builder;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.profile.BaseSource;
import dev.ingot.profile.lock.Lock;
import dev.ingot.system.Failure;
import dev.ingot.yaml.Located;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds bases. None is downloaded before its layers are needed. */
final class BaseResolver {
  private final BuildJob job;

  /** A base, and the source that it came from. */
  record Found(BaseSource source, Image image) {
    Lock.Base pin() {
      return new Lock.Base(
          StoredImage.from(image).map(stored -> stored.manifest().digest()), image.configDigest());
    }
  }

  BaseResolver(BuildJob job) {
    this.job = job;
  }

  /** Applies {@code attempt} to each source in turn, until one is available. */
  <T> T firstOf(List<Located<BaseSource>> sources, Function<BaseSource, T> attempt) {
    for (int i = 0; ; i++) {
      Located<BaseSource> source = sources.get(i);
      try {
        return attempt.apply(source.value());
      } catch (Unavailable e) {
        if (i == sources.size() - 1) {
          throw Failure.environment(
              "%s: cannot get a base: %s\nbase.from takes a list: name a mirror there, or an oci: directory."
                  .formatted(source.location(), e.getMessage()));
        }
        job.progress().note(e.getMessage() + "\nTrying " + sources.get(i + 1).value());
      }
    }
  }

  Image fetch(BaseSource source) {
    Image base = find(source);
    Optional<Digest> locked = job.lock().flatMap(Lock::base).map(Lock.Base::config);
    if (locked.isPresent() && !locked.get().equals(base.configDigest())) {
      throw Failure.input(
          "%s is not the base that was locked: its config is %s, not %s. Run \"ingot lock\" again"
              .formatted(source, base.configDigest().shortHex(), locked.get().shortHex()));
    }
    job.progress().note("Base: %s (%s)".formatted(source, base.configDigest().shortHex()));
    return base;
  }

  private Image find(BaseSource source) {
    if (source instanceof BaseSource.Bootstrap bootstrap) {
      return new DebianBootstrap(job.invocation(), job.stores(), bootstrap.suite(), job.platform())
          .image(job.options().refresh());
    }
    Reference reference = ((BaseSource.Image) source).reference();
    if (!(reference instanceof RegistryReference named)) {
      return job.stores().resolve(reference, job.platform());
    }
    Optional<Image> local =
        named.registry().equals("localhost") ? inEngine(named) : Optional.empty();
    return local.orElseGet(() -> fromRegistry(named));
  }

  private Image fromRegistry(RegistryReference reference) {
    try {
      return job.stores().resolveThroughMirrors(reference, job.platform());
    } catch (Unavailable e) {
      // Fall back only if the registry is unreachable, or a withdrawn image would stay in use.
      Image copy =
          (e.unreachable() ? inEngine(reference) : Optional.<Image>empty()).orElseThrow(() -> e);
      job.progress().warn(e.getMessage() + "\nUsing the engine's copy, which may be old");
      return copy;
    }
  }

  private Optional<Image> inEngine(RegistryReference reference) {
    Optional<Image> image =
        job.engines().find().flatMap(engine -> engine.inspect(reference.toString()));
    if (image.isPresent() && !job.platform().matches(image.get().platform())) {
      throw new Unavailable(
          "%s in the engine is for %s, not %s"
              .formatted(reference, image.get().platform(), job.platform()));
    }
    return image;
  }
}
