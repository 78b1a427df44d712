package dev.ingot.builder.overlay;

import dev.ingot.builder.plan.Entry;
import dev.ingot.builder.plan.EntryTar;
import dev.ingot.builder.plan.Finish;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Invocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Lays a finish on a stored image with no engine: one small layer, a config and a manifest. The
 * same inputs give the same bytes, and whatever it does not set in the base's documents stays.
 */
public final class Overlay {
  private final Invocation invocation;
  private final Compression compression;

  public Overlay(Invocation invocation, Compression compression) {
    this.invocation = invocation;
    this.compression = compression;
  }

  /** Puts the result into the foundation's store, under no tag. */
  public StoredImage lay(Finish finish, StoredImage foundation, FileIndex fileIndex) {
    Store store = foundation.store();
    Placement placement = new Placement(fileIndex, finish.location());
    finish.entries().forEach(placement::add);
    String user = finish.settings().user().orElse(foundation.config().user());
    finish
        .settings()
        .workdir()
        .ifPresent(directory -> placement.need(directory, Accounts.ownerOf(user, fileIndex)));

    Optional<NewLayer> layer =
        Optional.of(placement.entries())
            .filter(entries -> !entries.isEmpty())
            .map(entries -> put(entries, store));
    ImageConfig config =
        OverlayConfig.of(foundation.config(), finish.settings(), layer.map(NewLayer::diffId));
    Descriptor unused = store.putBlob(MediaTypes.CONFIG, config.bytes());
    Manifest manifest = foundation.manifest().derive(config, layer.map(NewLayer::blob));
    return new StoredImage(store, manifest, config);
  }

  private NewLayer put(List<Entry> entries, Store store) {
    try (Cleanup.Held<Path> scratch = invocation.scratchDirectory()) {
      NewLayer layer =
          NewLayer.write(
              scratch.value().resolve("finish"), compression, new EntryTar(entries)::writeTo);
      layer.putInto(store);
      return layer;
    }
  }
}
