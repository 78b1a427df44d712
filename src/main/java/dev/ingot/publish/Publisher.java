package dev.ingot.publish;

import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageFinder;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Reference;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.publish.gate.Admission;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Copies an image that the gate admits and its papers, changing no content, and moves its tags
 * last.
 */
public record Publisher(
    Invocation invocation,
    ImageFinder finder,
    Admission admission,
    Optional<Cosign> signer,
    Compression compression) {

  /** Returns the published image's reference, by digest. */
  public Reference publish(String image, Reference destination, List<String> moreTags) {
    List<String> tags = tags(destination, moreTags);
    Stores stores = finder.stores();
    Store store = stores.open(destination);
    Optional<EngineImage> local = finder.onlyInEngine(image);
    List<Digest> admitted = new ArrayList<>();
    Map<Manifest, Attachments> papers = new LinkedHashMap<>();
    Manifest top;
    if (local.isPresent()) {
      EngineImage content = local.get();
      Attachments own = admission.admit(image, content.configDigest(), content.labels(), List.of());
      admitted.add(content.configDigest());
      top =
          new ImageTransfer(invocation, finder.engines().require("publishing " + image))
              .export(content, store, ExportOptions.with(compression))
              .manifest();
      papers.put(top, own);
    } else {
      Reference reference = Reference.parse(image);
      Store source = stores.open(reference);
      top = stores.manifest(reference);
      for (StoredImage each : stores.images(reference)) {
        ImageConfig config = each.config();
        String name = top.isImage() ? image : image + " for " + config.platform();
        papers.put(
            top.isImage() ? top : each.manifest(),
            admission.admit(
                name,
                config.digest(),
                config.labels(),
                AttachedArtifact.to(each.manifest(), source)));
        admitted.add(config.digest());
      }
      papers.computeIfAbsent(
          top, index -> new Attachments(AttachedArtifact.to(index, source), List.of()));
      new Copier(invocation).copy(source, top, store);
    }
    Reference published = destination.withDigest(top.digest());
    requireArrived(published, admitted);
    signer.ifPresent(
        cosign ->
            papers.computeIfPresent(top, (manifest, own) -> own.and(cosign.signImage(manifest))));
    papers.forEach((manifest, own) -> own.attachTo(manifest, store, invocation));
    for (String tag : tags) {
      store.tag(top, tag);
      invocation.progress().note("Published " + destination.withTag(tag));
    }
    return published;
  }

  /** Reads back what the destination holds, as a user's pull would. */
  private void requireArrived(Reference published, List<Digest> admitted) {
    List<Digest> arrived =
        finder.stores().images(published).stream().map(Image::configDigest).toList();
    if (!arrived.equals(admitted)) {
      throw Failure.environment(
          "%s holds the config %s, and not %s, which was verified. No tag was moved"
              .formatted(published, arrived, admitted));
    }
  }

  private static List<String> tags(Reference destination, List<String> moreTags) {
    if (destination.digest().isPresent()) {
      throw Failure.input("DEST cannot name a digest: that follows from the image");
    }
    moreTags.forEach(destination::withTag); // Refuses a malformed one before any work.
    List<String> tags =
        Stream.concat(destination.tag().stream(), moreTags.stream()).distinct().toList();
    return tags.isEmpty() ? List.of("latest") : tags;
  }
}
