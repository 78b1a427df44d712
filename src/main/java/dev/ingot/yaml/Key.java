package dev.ingot.yaml;

/** A key of a {@link RecordSchema}. Editors show its description. */
public record Key<T>(String name, Schema<T> schema, boolean required, String description) {
  public static <T> Key<T> optional(String name, Schema<T> schema, String description) {
    return new Key<>(name, schema, false, description);
  }

  /** A key that must be present. If it is a list, it must not be empty. */
  public static <T> Key<T> required(String name, Schema<T> schema, String description) {
    return new Key<>(name, schema, true, description);
  }
}
