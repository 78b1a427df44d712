package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A mapping with fixed keys.
 *
 * @param rule validates the keys in combination; it runs even if some of them are invalid
 * @param alternatives mutually exclusive keys; setting one removes an inherited one
 */
public record RecordSchema<T>(
    List<Key<?>> keys,
    Function<Values, T> reader,
    BiConsumer<Mapping, Problems> rule,
    List<String> alternatives)
    implements Schema<T> {

  public static <T> RecordSchema<T> of(List<Key<?>> keys, Function<Values, T> reader) {
    return new RecordSchema<>(keys, reader, (mapping, problems) -> {}, List.of());
  }

  /** Adds a rule about the keys in combination. */
  public RecordSchema<T> where(BiConsumer<Mapping, Problems> extraRule) {
    return new RecordSchema<>(keys, reader, rule.andThen(extraRule), alternatives);
  }

  /** Requires exactly one of these keys. */
  public RecordSchema<T> choosingOneOf(Key<?>... choices) {
    List<String> names = Stream.of(choices).map(Key::name).toList();
    return new RecordSchema<>(keys, reader, rule, names)
        .where(
            (mapping, problems) -> {
              if (mapping.filterKeys(names::contains).entries().size() != 1) {
                problems.add(
                    mapping.location(), "give exactly one of: " + String.join(", ", names));
              }
            });
  }

  /** Requires at least one of these keys. */
  public RecordSchema<T> needingAnyOf(Key<?>... choices) {
    List<String> names = Stream.of(choices).map(Key::name).toList();
    return where(
        (mapping, problems) -> {
          if (names.stream().allMatch(name -> mapping.items(name).isEmpty())) {
            problems.add(mapping.location(), "one of these is needed: " + String.join(", ", names));
          }
        });
  }

  @Override
  public Node merge(Node inherited, Node written) {
    Node kept = inherited;
    if (inherited instanceof Mapping old
        && written instanceof Mapping changes
        && alternatives.stream().anyMatch(name -> changes.get(name).isPresent())) {
      kept = old.filterKeys(name -> !alternatives.contains(name));
    }
    return MapSchema.mergeByKey(
        kept,
        written,
        name -> keys.stream().filter(key -> key.name().equals(name)).findAny().map(Key::schema));
  }

  @Override
  public Node validate(Node node, String name, Problems problems) {
    return problems
        .expectMapping(node, name)
        .<Node>map(mapping -> validateKeys(mapping, name, problems))
        .orElse(node);
  }

  private Mapping validateKeys(Mapping mapping, String name, Problems problems) {
    List<String> known = keys.stream().map(Key::name).toList();
    for (Entry entry : mapping.filterKeys(key -> !known.contains(key)).entries().values()) {
      problems.add(entry.key().location(), Spelling.unknown("key", entry.key().text(), known));
    }
    Map<String, Entry> kept = new LinkedHashMap<>();
    for (Key<?> key : keys) {
      Entry entry = mapping.entries().get(key.name());
      if (entry != null && isSet(entry.value(), key.schema())) {
        Node value = key.schema().validate(entry.value(), key.name(), problems);
        kept.put(key.name(), new Entry(entry.key(), value));
      }
    }
    Mapping validated = new Mapping(kept, mapping.location());
    for (Key<?> key : keys) {
      if (key.required() && validated.items(key.name()).isEmpty()) {
        problems.add(
            mapping.location(),
            "%s needs \"%s\". %s".formatted(name, key.name(), key.description()));
      }
    }
    rule.accept(validated, problems);
    return validated;
  }

  /**
   * An empty section is ignored. An empty scalar is not: a "#" may have made its value a comment.
   */
  private static boolean isSet(Node value, Schema<?> schema) {
    return !(value instanceof Nothing nothing)
        || (!nothing.removes() && schema instanceof ScalarSchema);
  }

  @Override
  public T read(Node validated) {
    return reader.apply(new Values((Mapping) validated));
  }

  @Override
  public ObjectNode jsonSchema() {
    ObjectNode schema = Schema.jsonSchemaOf("object").put("additionalProperties", false);
    ObjectNode properties = schema.putObject("properties");
    for (Key<?> key : keys) {
      properties
          .putObject(key.name())
          .put("description", key.description())
          .setAll(key.schema().jsonSchema());
    }
    return schema;
  }
}
