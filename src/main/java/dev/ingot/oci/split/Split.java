package dev.ingot.oci.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.io.Closer;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Documents;
import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.LayerListing;
import dev.ingot.system.Failure;
import dev.ingot.system.SafeFiles;
import dev.ingot.system.Text;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Replaces the layers above an image's base with layers by package. The file system stays the same,
 * but for times.
 *
 * @param baseLayers how many of the image's layers are its base's
 */
public record Split(int baseLayers, RpmFiles rpm, long maxLayerBytes) {

  /** One new layer. {@code title} says what is in it. */
  public record Part(String title, SafeFiles.Content tar) {}

  public Split(int baseLayers, RpmFiles rpm) {
    this(baseLayers, rpm, Packing.MAX_LAYER_BYTES);
  }

  /**
   * Passes on the new layers, lowest first. Each can be written only while it is passed on.
   *
   * @param stepTars the uncompressed layers above the base, lowest first
   * @param listings of all layers
   * @param index of the whole image
   */
  public void forEachPart(
      List<Path> stepTars, List<LayerListing> listings, FileIndex index, Consumer<Part> parts) {
    // A listing has decoded its names, so it may not know one that is not ASCII.
    Predicate<String> inBase =
        path ->
            !CharMatcher.ascii().matchesAllOf(path)
                || listings.subList(0, baseLayers).stream().anyMatch(layer -> layer.has(path));
    try (Closer tars = Closer.create()) {
      Changes changes = new Changes(inBase, index);
      for (Path tar : stepTars) {
        changes.apply(tars.register(FileChannel.open(tar)));
      }
      new Owners(changes, index).assign(rpm, inBase);
      if (!changes.hidden.isEmpty()) {
        parts.accept(
            new Part(
                "deletions",
                out -> new LayerWriter(changes.added, out).writeWhiteouts(changes.hidden)));
      }
      for (Packing.Layer layer : new Packing(changes.added, maxLayerBytes).layers(baseLayers)) {
        String title = new String(Text.firstFew(layer.owners(), 20).getBytes(ISO_8859_1), UTF_8);
        parts.accept(
            new Part(title, out -> new LayerWriter(changes.added, out).writeFiles(layer.paths())));
      }
    } catch (IOException e) {
      throw Failure.environment(
          "cannot split the layers by package: %s\nAdd --layers steps."
              .formatted(Failure.reason(e)));
    }
  }

  /** The config with the new layers, whose titles are given by their digests when uncompressed. */
  public ImageConfig config(ImageConfig whole, Map<Digest, String> titles) {
    ObjectNode json = whole.json();
    ArrayNode diffIds = json.withObject("/rootfs").putArray("diff_ids");
    whole.diffIds().subList(0, baseLayers).forEach(id -> diffIds.add(id.toString()));
    titles.keySet().forEach(id -> diffIds.add(id.toString()));
    // Engines accept a missing history, but reject one that does not match the layers.
    if (json.get("history") instanceof ArrayNode history && !history.isEmpty()) {
      history
          .valueStream()
          .filter(line -> !line.path("empty_layer").asBoolean())
          .skip(baseLayers)
          .forEach(step -> ((ObjectNode) step).put("empty_layer", true));
      for (String title : titles.values()) {
        ObjectNode line = history.addObject();
        whole.created().ifPresent(time -> line.put("created", time.toString()));
        line.put("created_by", "ingot build: " + title);
      }
    }
    return ImageConfig.parse(Documents.write(json), "the split image");
  }
}
