package dev.ingot.yaml;

import dev.ingot.yaml.Node.Mapping;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The typed values of a mapping that its {@link RecordSchema} has validated. */
public record Values(Mapping mapping) {
  public <T> Optional<T> get(Key<T> key) {
    return mapping.get(key.name()).map(key.schema()::read);
  }

  /** The value of a required key. */
  public <T> T require(Key<T> key) {
    return get(key).orElseThrow();
  }

  public <T> List<T> list(Key<List<T>> key) {
    return get(key).orElse(List.of());
  }

  public <T> Map<String, T> map(Key<Map<String, T>> key) {
    return get(key).orElse(Map.of());
  }

  public SourceLocation location() {
    return mapping.location();
  }
}
