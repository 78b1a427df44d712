package dev.ingot.builder;

import dev.ingot.builder.plan.LockSteps;
import dev.ingot.engine.Container;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.profile.BaseSource;
import dev.ingot.profile.Profile;
import dev.ingot.profile.lock.Lock;
import dev.ingot.profile.lock.LockFormat;
import dev.ingot.profile.lock.Requests;
import dev.ingot.system.Failure;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.ScalarSchema;
import java.util.List;
import java.util.Optional;

/** Finds out what a profile resolves to today, by building its foundation with no lock. */
final class LockResolver {

  private final BuildJob job;

  LockResolver(BuildJob job) {
    this.job = job;
  }

  Lock resolve(Profile profile) {
    List<Located<BaseSource>> sources = BaseResolver.sources(profile, Optional.empty());
    List<String> asked = Requests.of(profile);
    if (Requests.goBeyondTheBase(asked)) {
      FoundationResolver.Founded<EngineImage> built =
          new FoundationResolver<>(job, new EngineDestination(job, engine())).provide(sources);
      return listed(asked, built.base().map(BaseResolver.Found::pin), built.image());
    }
    BaseResolver bases = new BaseResolver(job);
    BaseResolver.Found base =
        bases.firstOf(sources, source -> new BaseResolver.Found(source, bases.fetch(source)));
    return base.source() instanceof BaseSource.Bootstrap
        ? listed(
            asked,
            Optional.empty(),
            new ImageTransfer(job.invocation(), engine()).ensure(base.image()))
        : new Lock(asked, Optional.of(base.pin()), List.of(), List.of());
  }

  private Lock listed(List<String> asked, Optional<Lock.Base> base, EngineImage image) {
    ContainerRun run =
        ContainerRun.of(image.id(), LockSteps.listing().toArray(String[]::new))
            .withOptions(List.of("--user=0:0"));
    try (Container container = engine().prepare(run)) {
      String listing =
          job.invocation()
              .processes()
              .run(container.command())
              .orFail("list the installed packages");
      return new Lock(
          asked,
          base,
          pins(listing, "package ", LockFormat.PACKAGE),
          pins(listing, "pip ", LockFormat.PYTHON_PACKAGE));
    }
  }

  private static List<String> pins(String listing, String kind, ScalarSchema<String> form) {
    try {
      return listing
          .lines()
          .filter(line -> line.startsWith(kind))
          .map(line -> form.parse(line.substring(kind.length())))
          .toList();
    } catch (Failure e) {
      throw Failure.image("cannot lock an installed package: " + e.getMessage());
    }
  }

  private Engine engine() {
    return job.engines().require("locking the packages of " + job.plan().name());
  }
}
