package dev.ingot.oci.archive;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Annotations;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.LayerListing;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.split.Split;
import dev.ingot.oci.store.ManifestTree;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Which files of an archive make up an image. */
record ArchivedImage(String config, List<String> layers) {
  private static final String ORIGIN = "the image's archive";

  /** The archive's one image. */
  static ArchivedImage in(ArchiveFiles files) {
    // Docker 25 and later write both lists. Only this one leaves out what was not saved.
    List<ArchivedImage> images =
        files
            .findDocument("manifest.json")
            .map(ArchivedImage::listedByDocker)
            .orElseGet(() -> listedByOci(files));
    if (images.size() != 1) {
      throw Failure.environment(ORIGIN + " contains " + images.size() + " images, not one");
    }
    return images.get(0);
  }

  private static List<ArchivedImage> listedByDocker(byte[] list) {
    return Documents.parse(
        list, "manifest.json in " + ORIGIN, json -> Documents.list(json, ArchivedImage::of));
  }

  private static List<ArchivedImage> listedByOci(ArchiveFiles files) {
    byte[] index =
        files
            .findDocument("index.json")
            .orElseThrow(
                () -> Failure.environment(ORIGIN + " has neither manifest.json nor index.json"));
    return ManifestTree.walk(
            Manifest.parse(index, ORIGIN),
            it -> Manifest.parse(files.document(pathOf(it)), ORIGIN).verified(it, ORIGIN),
            entry -> files.findDocument(pathOf(entry.digest())).isPresent())
        .stream()
        .filter(Manifest::isImage)
        .map(ArchivedImage::of)
        .toList();
  }

  private static ArchivedImage of(JsonNode entry) {
    return new ArchivedImage(
        Documents.text(entry, "Config"), Documents.list(entry.path("Layers"), JsonNode::asText));
  }

  private static ArchivedImage of(Manifest manifest) {
    return new ArchivedImage(
        pathOf(manifest.config().digest()),
        manifest.layers().stream().map(layer -> pathOf(layer.digest())).toList());
  }

  private static String pathOf(Digest digest) {
    return "blobs/sha256/" + digest.hex();
  }

  /** Checks the layers against the config, and builds a new manifest in the spool. */
  StoredImage assemble(ArchiveFiles files, ExportOptions options) {
    ImageConfig parsed = checkedConfig(files);
    LayerSpool spool = files.spool();
    int whole = options.split().map(Split::baseLayers).orElse(layers.size());
    List<Descriptor> blobs = new ArrayList<>();
    for (String name : layers.subList(0, whole)) {
      ArchiveFiles.Layer layer = files.layer(name);
      blobs.add(
          layer.setAside()
              ? spool.compress(out -> Files.copy(spool.fileOf(layer.blob()), out)).blob()
              : layer.blob());
    }
    if (options.listsFiles()) {
      List<LayerListing> listings = layers.stream().map(files::listing).toList();
      FileIndex index = FileIndex.of(listings);
      options.indexer().ifPresent(indexer -> indexer.accept(index));
      if (options.split().isPresent()) {
        Map<Digest, String> titles = new LinkedHashMap<>();
        options
            .split()
            .get()
            .forEachPart(
                tarsAbove(whole, files),
                listings,
                index,
                part -> {
                  NewLayer layer = spool.compress(part.tar());
                  blobs.add(layer.blob());
                  titles.put(layer.diffId(), part.title());
                });
        parsed = options.split().get().config(parsed, titles);
      }
    }
    Descriptor configBlob = spool.store().putBlob(MediaTypes.CONFIG, parsed.bytes());
    Manifest manifest = Manifest.image(configBlob, blobs, Annotations.from(parsed.labels()));
    return new StoredImage(spool.store(), manifest, parsed);
  }

  private List<Path> tarsAbove(int baseLayers, ArchiveFiles files) {
    return layers.stream()
        .skip(baseLayers)
        .map(files::layer)
        .map(layer -> layer.setAside() ? layer.blob() : files.setAsideFromBase(layer.blob()))
        .map(files.spool()::fileOf)
        .toList();
  }

  private ImageConfig checkedConfig(ArchiveFiles files) {
    ImageConfig parsed = ImageConfig.parse(files.document(config), ORIGIN);
    List<Digest> diffIds = parsed.diffIds();
    if (diffIds.size() != layers.size()) {
      throw Failure.environment(
          "%s is corrupt: it has %d layers and its config %d"
              .formatted(ORIGIN, layers.size(), diffIds.size()));
    }
    for (int i = 0; i < layers.size(); i++) {
      if (!files.layer(layers.get(i)).diffId().map(diffIds.get(i)::equals).orElse(true)) {
        throw Failure.environment(
            "%s is corrupt: layer %d is not the one that its config names"
                .formatted(ORIGIN, i + 1));
      }
    }
    return parsed;
  }
}
