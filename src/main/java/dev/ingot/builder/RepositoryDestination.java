package dev.ingot.builder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ingot.builder.overlay.Overlay;
import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Finish;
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
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.DiskCache;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Stores a candidate beside its foundation. The finish is added without an engine. */
final class RepositoryDestination implements Destination {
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
  public Received receive(
      Image foundation, Optional<StoredImage> base, Optional<Fingerprint> fingerprint) {
    StoredImage source =
        foundation instanceof EngineImage inEngine
            ? export(inEngine, base)
            : (StoredImage) foundation;
    StoredImage here = new Copier(job.invocation()).copy(source, store);
    fingerprint.ifPresent(known -> store.tag(here.manifest(), known.tag()));
    StoredImage nearest = source.reference() instanceof LayoutReference ? source : here;
    // A foundation that Ingot built is always indexed, because a later finish may need the index.
    boolean needsIndex = fingerprint.isPresent() || job.plan().finish().addsFiles();
    FileIndex fileIndex = needsIndex ? fileIndexes.of(nearest) : FileIndex.of(List.of());
    return new Received(here, finish -> finish(finish, here, fileIndex));
  }

  private String finish(Finish planned, StoredImage foundation, FileIndex fileIndex) {
    Finish finish = planned.withCertificatesAsFiles(() -> fileIndex, job.progress());
    StoredImage image =
        new Overlay(job.invocation(), job.options().compression())
            .apply(finish, foundation, fileIndex);
    // Registries garbage-collect untagged manifests.
    store.tag(image.manifest(), "candidate-" + image.manifest().digest().hex());
    job.options().tag().ifPresent(name -> tagInEngine(image, name));
    return repository.withDigest(image.manifest().digest()).toString();
  }

  private void tagInEngine(StoredImage image, String name) {
    Engine engine = job.engines().require("--tag");
    job.tag(engine, new ImageTransfer(job.invocation(), engine).ensure(image), name);
  }

  private StoredImage export(EngineImage foundation, Optional<StoredImage> base) {
    DiskCache cache = new DiskCache(job.invocation());
    String key =
        "export-"
            + Text.enumName(job.options().compression())
            + "-"
            + foundation.configDigest().hex();
    Optional<StoredImage> earlier =
        cache.read(key).flatMap(digest -> earlierExport(digest, foundation));
    if (earlier.isPresent()) {
      return earlier.get();
    }
    AtomicReference<FileIndex> fileIndex = new AtomicReference<>();
    ExportOptions exportOptions =
        new ExportOptions(job.options().compression(), base, Optional.of(fileIndex::set));
    StoredImage stored =
        new ImageTransfer(job.invocation(), job.engines().require("reading an image from it"))
            .export(foundation, store, exportOptions);
    fileIndexes.put(stored, requireNonNull(fileIndex.get()));
    cache.write(key, stored.manifest().digest().toString().getBytes(UTF_8));
    return stored;
  }

  /** The result of an earlier export of the same image, if the repository still has all of it. */
  private Optional<StoredImage> earlierExport(byte[] digest, Image foundation) {
    try {
      Reference reference = repository.withDigest(Digest.parse(new String(digest, UTF_8)));
      return Optional.of(job.stores().resolve(reference, job.platform()))
          .filter(image -> image.config().digest().equals(foundation.configDigest()))
          .filter(image -> image.manifest().layers().stream().allMatch(store::hasBlob));
    } catch (Failure e) {
      return Optional.empty();
    }
  }
}
