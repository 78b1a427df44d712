package dev.ingot.publish;

import dev.ingot.engine.EngineImage;
import dev.ingot.engine.ImageFinder;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.ManifestTree;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.publish.gate.Admission;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.publish.sign.SignatureTags;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Publishes an image: asks {@link Admission}, copies the image unchanged, adds its attachments, and
 * only then moves the tags.
 */
public record Publisher(
    Invocation invocation,
    ImageFinder finder,
    Admission admission,
    Optional<Cosign> signer,
    Compression compression) {

  /**
   * An image or an index that was admitted and copied, but is not tagged yet.
   *
   * @param configs the config digests that the gate admitted
   * @param source empty for an engine's image
   */
  private record Copied(
      Manifest top,
      List<Digest> configs,
      Map<Manifest, Attachments> attachments,
      Optional<Store> source) {}

  /** Returns the published image's reference, by digest. */
  public Reference publish(String image, Reference destination, List<String> moreTags) {
    List<String> tags = tags(destination, moreTags);
    Store store = finder.stores().openChecked(destination);
    Copied copied =
        finder
            .onlyInEngine(image, !admission.unverified())
            .map(local -> copyFromEngine(image, local, store, tags))
            .orElseGet(() -> copyFromStore(image, store));
    Reference published = destination.withDigest(copied.top().digest());
    requireConfigs(published, copied.configs());
    Map<Manifest, Attachments> attachments = new LinkedHashMap<>(copied.attachments());
    signer.ifPresent(
        cosign ->
            attachments.computeIfPresent(
                copied.top(), (top, own) -> own.and(cosign.signImage(top))));
    attachments.forEach((manifest, own) -> own.attachTo(manifest, store, invocation));
    addSignatureTags(copied, store, tags.stream().map(destination::withTag).toList());
    tags.forEach(new Tagger(finder.stores(), store, copied.top(), invocation)::move);
    return published;
  }

  /** Podman checks the platform that it picks from an index, and bootc the index too. */
  private void addSignatureTags(Copied copied, Store store, List<Reference> names) {
    for (Manifest manifest : ManifestTree.walk(copied.top(), store::manifest, entry -> true)) {
      SignatureTags signatures = new SignatureTags(invocation, store, manifest);
      // This form names a repository, and a layout has no name.
      if (store.reference() instanceof RegistryReference) {
        signer.ifPresent(cosign -> signatures.sign(cosign, names));
      }
      copied.source().ifPresent(signatures::copyFrom);
    }
  }

  private Copied copyFromEngine(
      String name, EngineImage image, Store destination, List<String> tags) {
    Attachments attachments =
        admission.admit(
            name, image, admission.unverified() ? List.of() : finder.copiesOf(name, image));
    ExistingLayers existing =
        new ExistingLayers(invocation, finder.stores(), destination, compression);
    StoredImage exported =
        new ImageTransfer(invocation, finder.engines().require("publishing " + name))
            .export(
                image, destination, ExportOptions.reusing(compression, existing.of(image, tags)));
    existing.remember(exported);
    Manifest manifest = exported.manifest();
    return new Copied(
        manifest, List.of(image.configDigest()), Map.of(manifest, attachments), Optional.empty());
  }

  /** An index is copied only if the gate admits every image in it. */
  private Copied copyFromStore(String name, Store destination) {
    Reference reference = Reference.parse(name);
    Store source = finder.stores().open(reference);
    Manifest top = finder.stores().manifest(reference);
    List<StoredImage> images = finder.stores().images(reference);
    if (!admission.unverified()) {
      requireListedPlatforms(name, top, source, images);
    }
    Map<Manifest, Attachments> attachments = new LinkedHashMap<>();
    List<String> refusals = new ArrayList<>();
    for (StoredImage image : images) {
      try {
        String label = top.isImage() ? name : name + " for " + image.platform();
        attachments.put(top.isImage() ? top : image.manifest(), admission.admit(label, image));
      } catch (Failure e) {
        if (top.isImage() || e.kind() != FailureKind.IMAGE) {
          throw e;
        }
        refusals.add("%s\nThis image alone is %s".formatted(e.getMessage(), image.reference()));
      }
    }
    if (!refusals.isEmpty()) {
      throw Failure.image(String.join("\n\n", refusals));
    }
    attachments.computeIfAbsent(
        top, index -> new Attachments(AttachedArtifact.to(index, source), List.of()));
    new Copier(invocation).copy(source, top, destination);
    return new Copied(
        top, images.stream().map(Image::configDigest).toList(), attachments, Optional.of(source));
  }

  /** Engines go by the index, so a wrong entry would serve an image where nothing has proven it. */
  private static void requireListedPlatforms(
      String name, Manifest top, Store source, List<StoredImage> images) {
    if (!top.isIndex()) {
      return;
    }
    for (Manifest index : ManifestTree.walk(top, source::manifest, entry -> true)) {
      for (Descriptor entry : index.entries()) {
        Optional<Platform> listed = entry.platform().filter(Platform::isKnown);
        for (StoredImage image : images) {
          if (image.manifest().digest().equals(entry.digest())
              && listed.isPresent()
              && !listed.get().matches(image.platform())) {
            throw Failure.image(
                "%s lists an image for %s under %s, where its results prove nothing. Make the index again"
                    .formatted(name, image.platform(), listed.get()));
          }
        }
      }
    }
  }

  /**
   * Reads the image back, as a pull would, to confirm that it is the one that the gate admitted.
   */
  private void requireConfigs(Reference published, List<Digest> admitted) {
    List<Digest> arrived =
        finder.stores().images(published).stream().map(Image::configDigest).toList();
    if (!arrived.equals(admitted)) {
      throw Failure.environment(
          "%s has the config %s instead of the verified %s. No tag was moved"
              .formatted(published, arrived, admitted));
    }
  }

  private static List<String> tags(Reference destination, List<String> moreTags) {
    if (destination.digest().isPresent()) {
      throw Failure.input("DEST cannot name a digest, because the image determines it");
    }
    moreTags.forEach(destination::withTag); // Rejects a malformed tag before any work is done.
    List<String> tags =
        Stream.concat(destination.tag().stream(), moreTags.stream()).distinct().toList();
    return tags.isEmpty() ? List.of("latest") : tags;
  }
}
