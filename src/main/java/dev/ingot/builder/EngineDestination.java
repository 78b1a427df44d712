package dev.ingot.builder;

import dev.ingot.builder.engine.EngineBuild;
import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Finish;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Image;
import dev.ingot.oci.store.StoredImage;
import java.util.Optional;

/** Has the engine lay the finish, and names the result there. */
final class EngineDestination implements Destination<EngineImage> {
  private final BuildJob job;
  private final Engine engine;

  EngineDestination(BuildJob job, Engine engine) {
    this.job = job;
    this.engine = engine;
  }

  @Override
  public void checkOpen() {} // The engine has answered already.

  @Override
  public boolean isEngine() {
    return true;
  }

  @Override
  public EngineImage receive(
      Image foundation, Optional<StoredImage> base, Optional<Fingerprint> fingerprint) {
    EngineImage image = new ImageTransfer(job.invocation(), engine).ensure(foundation);
    fingerprint.ifPresent(known -> engine.tag(image.id(), known.nameInEngine()));
    return image;
  }

  @Override
  public String finish(Finish planned, EngineImage foundation) {
    Finish finish =
        planned.withRootsAsFiles(() -> engine.listFiles(foundation, "/etc"), job.progress());
    EngineImage image = new EngineBuild(job, engine).finish(finish, foundation);
    String name = job.options().tag().orElse("localhost/ingot/" + job.plan().name() + ":latest");
    job.invocation().cleanup().throwIfStopping();
    engine.tag(image.id(), name);
    return name;
  }
}
