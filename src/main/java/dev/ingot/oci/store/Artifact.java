package dev.ingot.oci.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.Annotations;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import java.util.List;
import java.util.Map;

/** Files about an image, such as a result or an SBOM, to be attached to it. */
public record Artifact(String type, Map<String, String> annotations, List<Part> parts) {

  /** One file. Tools that pull the artifact save it under its {@code name}. */
  public static final class Part {

    private final String name;
    private final String mediaType;
    private final byte[] content;

    public Part(String name, String mediaType, byte[] content) {
      this.name = name;
      this.mediaType = mediaType;
      this.content = content.clone();
    }

    private Descriptor putIn(Store store) {
      return store.putBlob(mediaType, content).withAnnotations(Map.of(Annotations.TITLE, name));
    }
  }

  /** Stores the config that all artifacts share, which also shows that we may write there. */
  public static Descriptor prepare(Store store) {
    return store.putBlob(MediaTypes.EMPTY, "{}".getBytes(UTF_8));
  }

  /** Stores the files, and returns their manifest for {@link Referrers#add}. */
  public Manifest putIn(Store store, Manifest subject) {
    List<Descriptor> layers = parts.stream().map(part -> part.putIn(store)).toList();
    return Manifest.artifact(type, prepare(store), layers, subject.descriptor(), annotations);
  }
}
