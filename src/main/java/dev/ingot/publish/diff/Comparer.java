package dev.ingot.publish.diff;

import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageFinder;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Platform;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.publish.sbom.Sbom;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares two images. It needs an engine only for one that has no SBOM yet. */
public record Comparer(Invocation invocation, ImageFinder finder, Optional<Platform> platform) {

  public Difference compare(String oldName, String newName) {
    Image oldImage = find(oldName);
    Image newImage = find(newName);
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory()) {
      Store layout = finder.stores().open(LayoutReference.of(scratch.value()));
      StoredImage from = stored(oldImage, layout, Map.of());
      StoredImage to =
          stored(
              newImage, layout, oldImage instanceof StoredImage ? Map.of() : from.layersByDiffId());
      Contents before = Contents.of(from.config(), sbom(oldName, oldImage));
      Contents after = Contents.of(to.config(), sbom(newName, newImage));
      return new Difference(
          Difference.VERSION,
          Difference.Side.of(oldName, oldImage),
          Difference.Side.of(newName, newImage),
          download(from, to, oldImage instanceof StoredImage && newImage instanceof StoredImage),
          Difference.Change.between(before.kernel(), after.kernel()),
          Difference.Change.between(before.modules(), after.modules()),
          Difference.Change.between(before.packages(), after.packages()),
          Difference.Change.between(before.configuration(), after.configuration()),
          before.checkChangesTo(after));
    }
  }

  private Image find(String name) {
    Image image = finder.find(name, () -> platform);
    if (platform.isPresent() && !platform.get().matches(image.platform())) {
      throw Failure.input(
          "%s is for %s, not for %s".formatted(name, image.platform(), platform.get()));
    }
    return image;
  }

  /** An engine knows no compressed sizes, so its image is compressed as publish would do it. */
  private StoredImage stored(Image image, Store layout, Map<Digest, Descriptor> existing) {
    return image instanceof EngineImage inEngine
        ? new ImageTransfer(invocation, finder.engines().require("reading an image"))
            .export(inEngine, layout, ExportOptions.reusing(Compression.GZIP, existing))
        : (StoredImage) image;
  }

  /** bootc and containerd download a layer again if it is only compressed differently. */
  private static Difference.Download download(StoredImage from, StoredImage to, boolean byBlob) {
    Set<Digest> blobs =
        from.manifest().layers().stream().map(Descriptor::digest).collect(Collectors.toSet());
    Map<Digest, Descriptor> all = to.layersByDiffId();
    List<Descriptor> missing =
        all.entrySet().stream()
            .filter(
                layer ->
                    byBlob
                        ? !blobs.contains(layer.getValue().digest())
                        : !from.diffIds().contains(layer.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    return new Difference.Download(bytes(missing), missing.size(), bytes(all.values()), all.size());
  }

  private static long bytes(Collection<Descriptor> layers) {
    return layers.stream().mapToLong(Descriptor::size).sum();
  }

  private Sbom sbom(String name, Image image) {
    return Sbom.saved(invocation.environment(), image.configDigest())
        .or(() -> StoredImage.from(image).flatMap(Sbom::attachedTo))
        .orElseGet(
            () -> {
              Engine engine =
                  finder
                      .engines()
                      .require(name + " has no SBOM attached, and listing its packages");
              return Sbom.of(
                  name, new ImageTransfer(invocation, engine).ensure(image), engine, invocation);
            });
  }
}
