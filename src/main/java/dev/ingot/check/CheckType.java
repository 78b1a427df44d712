package dev.ingot.check;

import dev.ingot.yaml.Key;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A value of a check's {@code type} key. {@code suite.CheckTypes} lists them all.
 *
 * @param stage the default, which a check can override
 * @param schema the keys that are specific to this type, and how to create a check from them
 */
public record CheckType(String name, Stage stage, RecordSchema<Check> schema) {
  public static CheckType of(String name, Stage stage, Keys<? extends Check> keys) {
    return new CheckType(name, stage, RecordSchema.of(keys.all(), keys::read));
  }

  /** Rejects a check that sets none of these keys, because it would verify nothing. */
  public CheckType needingAnyOf(String... names) {
    Key<?>[] keys = Stream.of(names).map(this::key).toArray(Key<?>[]::new);
    return new CheckType(name, stage, schema.needingAnyOf(keys));
  }

  /** Adds a validation rule that involves several keys. */
  public CheckType where(BiConsumer<Mapping, Problems> rule) {
    return new CheckType(name, stage, schema.where(rule));
  }

  private Key<?> key(String keyName) {
    return schema.keys().stream().filter(key -> key.name().equals(keyName)).findAny().orElseThrow();
  }
}
