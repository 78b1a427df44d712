package dev.ingot.oci.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which files share a layer. The largest owners get a layer each. Every other goes into the
 * layer that a hash of its name picks, so adding, updating or removing one owner moves no other,
 * but for the one that a larger owner displaces from a layer of its own.
 */
final class Packing {

  static final long MAX_LAYER_BYTES = 2_000_000_000L;

  /** With the base's. It leaves room below 100 for a Containerfile and the finish. */
  private static final int MAX_LAYERS = 90;

  private static final int MAX_NEW_LAYERS = 56;
  private static final int MAX_SHARED_LAYERS = 32;

  /** For deletions, the initramfs, and what changes in every build. */
  private static final int RESERVED_LAYERS = 3;

  private static final long MIN_OWN_LAYER_BYTES = 1 << 20;

  /** Allows for a file's headers, and for those of its directories. */
  private static final long OVERHEAD_BYTES = 8 * TarHeader.BLOCK;

  /** The sorted paths of one layer. */
  record Layer(List<String> owners, List<String> paths) {}

  private final Map<String, AddedFile> files;
  private final long maxBytes;
  private final Map<String, List<String>> pathsByOwner = new TreeMap<>();
  private final Map<String, Long> sizes = new HashMap<>();

  Packing(Map<String, AddedFile> files, long maxBytes) {
    this.files = files;
    this.maxBytes = maxBytes;
    files.forEach(
        (path, file) -> {
          String owner = requireNonNull(file.owner);
          pathsByOwner.computeIfAbsent(owner, any -> new ArrayList<>()).add(path);
          sizes.merge(owner, file.size, Long::sum);
        });
  }

  /**
   * Lowest first. What is least likely to change comes first, because Docker's classic store
   * downloads every layer above one that changed.
   */
  List<Layer> layers(int baseLayers) {
    int room = Math.max(1, Math.min(MAX_NEW_LAYERS, MAX_LAYERS - baseLayers) - RESERVED_LAYERS);
    // A power of two, so that it seldom changes with the base.
    int shared = Math.min(MAX_SHARED_LAYERS, Integer.highestOneBit(Math.max(1, room * 2 / 3)));
    List<String> largestFirst =
        pathsByOwner.keySet().stream()
            .filter(owner -> !owner.equals(Owners.CHANGING) && !owner.equals(Owners.INITRAMFS))
            .sorted(Comparator.comparingLong(owner -> -sizeOf(owner)))
            .toList();
    long large =
        largestFirst.stream().filter(owner -> sizeOf(owner) >= MIN_OWN_LAYER_BYTES).count();
    for (int alone = (int) Math.min(large, room - shared); ; alone--) {
      List<Layer> layers = pack(largestFirst, alone, shared);
      // An owner that is too large for one layer takes room from the others.
      if (alone == 0 || baseLayers + layers.size() < MAX_LAYERS) {
        return layers;
      }
    }
  }

  private List<Layer> pack(List<String> largestFirst, int alone, int shared) {
    List<List<String>> groups = new ArrayList<>();
    largestFirst.subList(0, alone).forEach(owner -> groups.add(List.of(owner)));
    groups.addAll(
        largestFirst.stream()
            .skip(alone)
            .collect(groupingBy(owner -> hash(owner) % shared, TreeMap::new, Collectors.toList()))
            .values());
    Stream.of(Owners.INITRAMFS, Owners.CHANGING)
        .filter(pathsByOwner::containsKey)
        .forEach(owner -> groups.add(List.of(owner)));
    return groups.stream().flatMap(owners -> withinLimit(owners).stream()).toList();
  }

  /** All names of a hard-linked file stay in one layer. */
  private List<Layer> withinLimit(List<String> owners) {
    List<Layer> layers = new ArrayList<>();
    Map<AddedFile, Layer> hardLinked = new HashMap<>();
    long bytes = 0;
    for (String path :
        owners.stream()
            .flatMap(owner -> requireNonNull(pathsByOwner.get(owner)).stream())
            .sorted()
            .toList()) {
      AddedFile file = requireNonNull(files.get(path));
      Layer layer = hardLinked.get(file);
      if (layer == null) {
        bytes += file.size + OVERHEAD_BYTES;
        if (layers.isEmpty() || bytes > maxBytes) {
          layers.add(new Layer(owners, new ArrayList<>()));
          bytes = file.size + OVERHEAD_BYTES;
        }
        layer = layers.get(layers.size() - 1);
        if (file.isHardLinked) {
          hardLinked.put(file, layer);
        }
      }
      layer.paths().add(path);
    }
    return layers;
  }

  private long sizeOf(String owner) {
    return sizes.getOrDefault(owner, 0L);
  }

  private static int hash(String owner) {
    return Hashing.murmur3_32_fixed().hashString(owner, ISO_8859_1).asInt() & Integer.MAX_VALUE;
  }
}
