package dev.ingot.builder;

import dev.ingot.engine.EngineImage;
import dev.ingot.oci.Digest;
import dev.ingot.system.DiskCache;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** Remembers when a --refresh started, so that later builds reuse no layer from before it. */
record Refreshes(BuildJob job) {

  /** How the names of its entries in the cache start. */
  static final String KEY = "refreshed-";

  /** Gives {@code build} the time of the last refresh of {@code subject}, such as a base. */
  EngineImage around(Digest subject, Function<Optional<Instant>, EngineImage> build) {
    DiskCache cache = new DiskCache(job.invocation());
    String key = KEY + subject.hex();
    Instant now = Instant.now();
    EngineImage built = build.apply(cache.readText(key).map(Instant::parse));
    if (job.options().refresh()) {
      cache.writeText(key, now.toString());
    }
    return built;
  }
}
