package dev.ingot.oci.store;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.system.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Walks an index, which may list other indexes. */
public final class ManifestTree {
  private static final int MAX_DEPTH = 8;
  private static final int MAX_MANIFESTS = 1000;
  private static final long MAX_BYTES = 32 << 20;

  private final Function<Digest, Manifest> source;
  private final Predicate<Descriptor> wanted;
  private final Map<Digest, Manifest> found = new LinkedHashMap<>();
  private long bytes;

  private ManifestTree(Function<Digest, Manifest> source, Predicate<Descriptor> wanted) {
    this.source = source;
    this.wanted = wanted;
  }

  /** Returns each manifest once, children first, so {@code top} comes last. */
  public static List<Manifest> walk(
      Manifest top, Function<Digest, Manifest> source, Predicate<Descriptor> wanted) {
    ManifestTree tree = new ManifestTree(source, wanted);
    tree.visit(top, 0);
    return List.copyOf(tree.found.values());
  }

  private void visit(Manifest manifest, int depth) {
    bytes += manifest.descriptor().size();
    if (depth > MAX_DEPTH || found.size() >= MAX_MANIFESTS || bytes > MAX_BYTES) {
      throw Failure.environment(
          "cannot read an index of more than %d levels, %d manifests or %d MB"
              .formatted(MAX_DEPTH, MAX_MANIFESTS, MAX_BYTES >> 20));
    }
    for (Descriptor entry : manifest.entries()) {
      if (entry.isManifest() && wanted.test(entry) && !found.containsKey(entry.digest())) {
        Manifest listed = source.apply(entry.digest());
        if (listed.descriptor().size() != entry.size()) {
          throw Failure.environment(
              "the index %s is corrupt: it gives the wrong size for %s"
                  .formatted(manifest.digest(), entry.digest()));
        }
        visit(listed, depth + 1);
      }
    }
    found.put(manifest.digest(), manifest);
  }
}
