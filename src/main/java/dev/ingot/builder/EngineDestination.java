package dev.ingot.builder;

import dev.ingot.builder.engine.EngineBuild;
import dev.ingot.builder.plan.Accounts;
import dev.ingot.builder.plan.Finish;
import dev.ingot.check.inventory.Source;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Image;
import dev.ingot.oci.store.StoredImage;
import java.util.Optional;

/** Adds the finish in the engine, and tags the result there. */
record EngineDestination(BuildJob job, Engine engine) implements Destination {
  @Override
  public Received receive(Image foundation, Optional<StoredImage> base, Optional<Source> source) {
    EngineImage image = new ImageTransfer(job.invocation(), engine).ensure(foundation);
    source.ifPresent(known -> engine.tag(image.id(), known.fingerprint().nameInEngine()));
    return new Received(image, finish -> finish(finish, image));
  }

  /** The result has no name. */
  EngineImage add(Finish planned, EngineImage foundation) {
    Finish finish =
        planned
            .withNumericOwners(new Accounts(path -> engine.readFile(foundation, path)))
            .withCertificatesAsFiles(() -> engine.listFiles(foundation, "/etc"), job.progress());
    return new EngineBuild(job, engine).finish(finish, foundation);
  }

  private String finish(Finish finish, EngineImage foundation) {
    String name = job.options().nameInEngine(job.plan().name());
    job.tag(engine, add(finish, foundation), name);
    return name;
  }
}
