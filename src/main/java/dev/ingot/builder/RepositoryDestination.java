package dev.ingot.builder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ingot.builder.overlay.Overlay;
import dev.ingot.builder.plan.Finish;
import dev.ingot.builder.plan.Layers;
import dev.ingot.check.inventory.Source;
import dev.ingot.engine.Container;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Reference;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.split.RpmFiles;
import dev.ingot.oci.split.Split;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.DiskCache;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Stores a candidate beside its foundation. The finish is added without an engine. */
final class RepositoryDestination implements Destination {
  private static final int MANY_LAYERS = 100;

  private final BuildJob job;
  private final Reference repository;
  private final Store store;
  private final FileIndexCache fileIndexes;

  RepositoryDestination(BuildJob job, Reference repository) {
    this.job = job;
    this.repository = repository;
    this.store = job.stores().open(repository);
    this.fileIndexes = new FileIndexCache(job, store);
  }

  @Override
  public void checkWritable() {
    Descriptor unused = store.putBlob(MediaTypes.EMPTY, "{}".getBytes(UTF_8));
  }

  @Override
  public Received receive(Image foundation, Optional<StoredImage> base, Optional<Source> built) {
    Layers wanted = job.options().layers();
    StoredImage source =
        foundation instanceof EngineImage inEngine
            ? export(
                inEngine,
                base,
                built
                    .filter(it -> it.fingerprint().layers() != wanted)
                    .map(it -> split(inEngine, it)))
            : (StoredImage) foundation;
    StoredImage here = new Copier(job.invocation()).copy(source, store);
    built.ifPresent(known -> store.tag(here.manifest(), known.fingerprint().with(wanted).tag()));
    StoredImage nearest = source.reference() instanceof LayoutReference ? source : here;
    // A foundation that Ingot built is always indexed, because a later finish may need the index.
    boolean needsIndex = built.isPresent() || job.plan().finish().addsFiles();
    FileIndex fileIndex = needsIndex ? fileIndexes.of(nearest) : FileIndex.of(List.of());
    return new Received(here, finish -> finish(finish, here, fileIndex));
  }

  private String finish(Finish planned, StoredImage foundation, FileIndex fileIndex) {
    Finish finish = planned.withCertificatesAsFiles(() -> fileIndex, job.progress());
    StoredImage image =
        new Overlay(job.invocation(), job.options().compression())
            .apply(finish, foundation, fileIndex);
    if (image.manifest().layers().size() >= MANY_LAYERS) {
      job.progress()
          .warn(
              "the image has %d layers, and Docker runs none with more than about 125"
                  .formatted(image.manifest().layers().size()));
    }
    // Registries garbage-collect untagged manifests.
    store.tag(image.manifest(), "candidate-" + image.manifest().digest().hex());
    job.options().tag().ifPresent(name -> tagInEngine(image, name));
    return repository.withDigest(image.manifest().digest()).toString();
  }

  private void tagInEngine(StoredImage image, String name) {
    Engine engine = job.engines().require("--tag");
    job.tag(engine, new ImageTransfer(job.invocation(), engine).ensure(image), name);
  }

  private Split split(EngineImage foundation, Source source) {
    return new Split(source.baseLayers(), rows -> listRpmFiles(foundation, rows));
  }

  private void listRpmFiles(EngineImage image, Consumer<String> rows) {
    List<String> rpm = Stream.concat(Stream.of("rpm"), RpmFiles.QUERY.stream()).toList();
    ContainerRun run =
        new ContainerRun(image.id(), rpm, List.of("--user=0:0"), ContainerRun.Network.NONE);
    try (Container container = engine().prepare(run)) {
      if (job.invocation()
              .processes()
              .follow(container.command().withTimeout(Duration.ofMinutes(15)), rows)
          != 0) {
        job.progress().warn("rpm cannot list its files, so they are divided by directory");
      }
    }
  }

  private Engine engine() {
    return job.engines().require("reading an image from it");
  }

  private StoredImage export(
      EngineImage foundation, Optional<StoredImage> base, Optional<Split> split) {
    DiskCache cache = new DiskCache(job.invocation());
    String key =
        "%s-%s-%s"
            .formatted(
                split.isPresent() ? "split" : "export",
                Text.enumName(job.options().compression()),
                foundation.configDigest().hex());
    Optional<StoredImage> earlier = cache.readText(key).flatMap(this::earlierExport);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    AtomicReference<FileIndex> fileIndex = new AtomicReference<>();
    ExportOptions exportOptions =
        new ExportOptions(
            job.options().compression(), base, Map.of(), Optional.of(fileIndex::set), split);
    StoredImage stored =
        new ImageTransfer(job.invocation(), engine()).export(foundation, store, exportOptions);
    fileIndexes.put(stored, requireNonNull(fileIndex.get()));
    cache.writeText(key, stored.manifest().digest().toString());
    return stored;
  }

  /** The result of an earlier export of the same image, if the repository still has all of it. */
  private Optional<StoredImage> earlierExport(String digest) {
    try {
      return Optional.of(
              job.stores().resolve(repository.withDigest(Digest.parse(digest)), job.platform()))
          .filter(image -> image.manifest().layers().stream().allMatch(store::hasBlob));
    } catch (Failure e) {
      return Optional.empty();
    }
  }
}
