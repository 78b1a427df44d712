package dev.ingot.oci;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The annotations that the OCI image specification defines. They also serve as labels. */
public final class Annotations {

  private static final String PREFIX = "org.opencontainers.image.";

  public static final String BASE_DIGEST = PREFIX + "base.digest";
  public static final String BASE_NAME = PREFIX + "base.name";
  public static final String CREATED = PREFIX + "created";
  public static final String REVISION = PREFIX + "revision";
  public static final String SOURCE = PREFIX + "source";
  public static final String TITLE = PREFIX + "title";
  public static final String TAG = PREFIX + "ref.name";

  private Annotations() {}

  /** The labels that a new manifest repeats as annotations. Engines store only labels. */
  public static Map<String, String> from(Map<String, String> labels) {
    Map<String, String> annotations = new HashMap<>(labels);
    annotations.keySet().retainAll(Set.of(BASE_DIGEST, BASE_NAME, REVISION, SOURCE));
    annotations.values().removeIf(String::isEmpty);
    return annotations;
  }
}
