package dev.ingot.oci.store;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.system.Failure;
import dev.ingot.system.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The manifests that name another as their subject.
 *
 * <p>A registry with no referrers API keeps them in an index under the tag {@code sha256-HEX},
 * where concurrent writers overwrite each other. So there each referrer first gets a tag of its
 * own, {@code sha256-HEX.ID}, which nothing overwrites. We read both, and maintain the index for
 * other tools.
 */
public final class Referrers {

  private static final int ID_DIGITS = 32;
  private static final int MAX_ROUNDS = 50;
  private static final int MAX_REFERRERS = 10_000;
  private static final int PARALLEL_READS = 4;

  private final Store store;
  private final Digest subject;
  private final String sharedTag;
  private final Map<Digest, Manifest> known = new ConcurrentHashMap<>();

  public Referrers(Store store, Digest subject) {
    this.store = store;
    this.subject = subject;
    this.sharedTag = "sha256-" + subject.hex();
  }

  /** Lists all referrers or fails. A partial list could omit a failed result. */
  public List<Manifest> list() {
    Optional<List<Descriptor>> indexed = store.findReferrers(subject);
    indexed.ifPresent(entries -> load(entries, digest -> Optional.of(store.manifest(digest))));
    // The API may lag, or not know what was written before the registry gained it.
    Optional<Manifest> shared = store.findManifest(sharedTag);
    if (indexed.isEmpty() || shared.isPresent()) {
      loadFromTags(shared);
    }
    return sorted();
  }

  /** Lists manifests whose blobs are stored already. Doing it again changes nothing. */
  public void add(List<Manifest> referrers, Consumer<String> warnings) {
    List<Manifest> unlisted = new ArrayList<>(referrers);
    unlisted.removeAll(confirmListed(referrers.stream().filter(store::putReferrer).toList()));
    for (Manifest referrer : unlisted) {
      store.tag(referrer, ownTag(referrer.digest()));
      known.put(referrer.digest(), referrer);
    }
    try {
      if (!unlisted.isEmpty()) {
        updateSharedIndex();
      }
    } catch (Unavailable e) {
      throw e;
    } catch (Failure e) { // For example, tags are immutable.
      warnings.accept(
          e.getMessage() + ". Ingot finds what it attached, but cosign and oras may not");
    }
  }

  /** ECR has sent OCI-Subject without having the API, and Quay serves its list from a cache. */
  private List<Manifest> confirmListed(List<Manifest> claimed) {
    if (claimed.isEmpty()) {
      return claimed;
    }
    Set<Digest> listed = digests(store.findReferrers(subject).orElse(List.of()));
    return claimed.stream().filter(referrer -> listed.contains(referrer.digest())).toList();
  }

  /** Each writer reads again after writing, so the last one sees every earlier writer's own tag. */
  private void updateSharedIndex() {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Optional<Manifest> shared = store.findManifest(sharedTag);
      if (shared.isPresent() && !shared.get().isIndex()) {
        throw Failure.environment(store.reference().withTag(sharedTag) + " is not an index");
      }
      loadFromTags(shared);
      if (digests(entries(shared)).containsAll(known.keySet())) {
        return;
      }
      store.tag(Manifest.index(sorted().stream().map(Manifest::asReferrer).toList()), sharedTag);
    }
    throw Failure.environment(store.reference().withTag(sharedTag) + " keeps being overwritten");
  }

  /** Deleting a manifest removes its own tag, but leaves its entry in the shared index. */
  private void loadFromTags(Optional<Manifest> shared) {
    load(entries(shared), store::findManifest);
    Set<String> seen = known.keySet().stream().map(this::ownTag).collect(Collectors.toSet());
    fetch(
        store.tags(sharedTag + ".").stream()
            .filter(tag -> isOwnTag(tag) && !seen.contains(tag))
            .toList(),
        store::findManifest);
  }

  private void load(List<Descriptor> entries, Function<Digest, Optional<Manifest>> source) {
    fetch(
        entries.stream()
            .filter(Descriptor::isManifest)
            .map(Descriptor::digest)
            .filter(digest -> !known.containsKey(digest))
            .toList(),
        source);
  }

  private <T> void fetch(List<T> names, Function<T, Optional<Manifest>> source) {
    if (names.size() > MAX_REFERRERS) {
      throw Failure.environment(
          "%s has more than the limit of %d referrers"
              .formatted(store.reference().withDigest(subject), MAX_REFERRERS));
    }
    try (Workers workers = new Workers(PARALLEL_READS)) {
      workers.forEach(
          names,
          name ->
              source
                  .apply(name)
                  .filter(manifest -> manifest.subject().equals(Optional.of(subject)))
                  .ifPresent(manifest -> known.put(manifest.digest(), manifest)));
    }
  }

  private List<Manifest> sorted() {
    return known.values().stream().sorted(Comparator.comparing(it -> it.digest().hex())).toList();
  }

  private String ownTag(Digest referrer) {
    return sharedTag + "." + referrer.hex().substring(0, ID_DIGITS);
  }

  /** Unlike the tags of signatures, which start the same. */
  public static boolean isOwnTag(String tag) {
    return tag.matches(".*\\.[0-9a-f]{" + ID_DIGITS + "}");
  }

  private static Set<Digest> digests(List<Descriptor> entries) {
    return entries.stream().map(Descriptor::digest).collect(Collectors.toSet());
  }

  private static List<Descriptor> entries(Optional<Manifest> index) {
    return index.map(Manifest::entries).orElse(List.of());
  }
}
