package dev.ingot.publish.diff;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.store.StoredImage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What changed from one image to another. Its fields are those of the JSON report. */
public record Difference(
    int version,
    Side from,
    Side to,
    Download download,
    List<Change> kernel,
    List<Change> modules,
    List<Change> packages,
    List<Change> configuration,
    List<Change> checks) {

  static final int VERSION = 1;

  /** One of the two images. One that is only in an engine has no {@code digest}. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Side(String reference, @Nullable Digest digest, Digest configDigest) {

    static Side of(String reference, Image image) {
      Digest digest = StoredImage.from(image).map(it -> it.manifest().digest()).orElse(null);
      return new Side(reference, digest, image.configDigest());
    }
  }

  /** What a host that has the old image must fetch of the new one, and all of the new one. */
  public record Download(long bytes, int layers, long totalBytes, int totalLayers) {}

  /** {@code from} is absent for something that was added, and {@code to} for something removed. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Change(String name, @Nullable String from, @Nullable String to) {

    static List<Change> between(Map<String, String> before, Map<String, String> after) {
      return Stream.concat(before.keySet().stream(), after.keySet().stream())
          .distinct()
          .sorted()
          .map(name -> new Change(name, before.get(name), after.get(name)))
          .filter(change -> !Objects.equals(change.from(), change.to()))
          .toList();
    }
  }

  /** The sections that have changes, by their titles. */
  Map<String, List<Change>> sections() {
    Map<String, List<Change>> sections = new LinkedHashMap<>();
    sections.put("Kernel", kernel);
    sections.put("Kernel modules", modules);
    sections.put("Packages", packages);
    sections.put("Configuration", configuration);
    sections.put("Checks", checks);
    sections.values().removeIf(List::isEmpty);
    return sections;
  }
}
