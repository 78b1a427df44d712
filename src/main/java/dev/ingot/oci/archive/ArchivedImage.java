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
import dev.ingot.oci.store.ManifestTree;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.system.Failure;
import java.util.ArrayList;
import java.util.List;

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

  /** Checks the layers against the config, and builds a new manifest for them in the spool. */
  StoredImage assemble(ArchiveFiles files) {
    ImageConfig parsed = ImageConfig.parse(files.document(config), ORIGIN);
    List<Digest> diffIds = parsed.diffIds();
    if (diffIds.size() != layers.size()) {
      throw Failure.environment(
          "%s is corrupt: it has %d layers and its config %d"
              .formatted(ORIGIN, layers.size(), diffIds.size()));
    }
    List<Descriptor> blobs = new ArrayList<>();
    for (int i = 0; i < layers.size(); i++) {
      ArchiveFiles.Layer layer = files.layer(layers.get(i));
      if (!layer.diffId().map(diffIds.get(i)::equals).orElse(true)) {
        throw Failure.environment(
            "%s is corrupt: layer %d is not the one that its config names"
                .formatted(ORIGIN, i + 1));
      }
      blobs.add(layer.blob());
    }
    Descriptor configBlob = files.spool().putBlob(MediaTypes.CONFIG, parsed.bytes());
    Manifest manifest = Manifest.image(configBlob, blobs, Annotations.from(parsed.labels()));
    return new StoredImage(files.spool(), manifest, parsed);
  }

  FileIndex index(ArchiveFiles files) {
    return FileIndex.of(layers.stream().map(files::listing).toList());
  }
}
