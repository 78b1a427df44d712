package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A mapping with fixed keys.
 *
 * @param rule judges the keys together, whether or not each is valid
 * @param alternatives keys of which one is written, and displaces another that was inherited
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

  public RecordSchema<T> where(BiConsumer<Mapping, Problems> further) {
    return new RecordSchema<>(keys, reader, rule.andThen(further), alternatives);
  }

  /** Requires exactly one of some keys. */
  public RecordSchema<T> choosingOneOf(Key<?>... choices) {
    List<String> names = Stream.of(choices).map(Key::name).toList();
    return new RecordSchema<>(keys, reader, rule, names)
        .where(
            (mapping, problems) -> {
              if (mapping.keeping(names::contains).entries().size() != 1) {
                problems.add(
                    mapping.location(), "give exactly one of: " + String.join(", ", names));
              }
            });
  }

  /** Requires at least one of some keys. */
  public RecordSchema<T> needingAnyOf(Key<?>... choices) {
    List<String> names = Stream.of(choices).map(Key::name).toList();
    return where(
        (mapping, problems) -> {
          if (names.stream().allMatch(name -> isEmpty(mapping.get(name)))) {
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
      kept = old.keeping(name -> !alternatives.contains(name));
    }
    return Schemas.mergeByKey(
        kept,
        written,
        name -> keys.stream().filter(key -> key.name().equals(name)).findAny().map(Key::schema));
  }

  @Override
  public Node validate(Node node, String name, Problems problems) {
    return Schemas.asMapping(node, name, problems)
        .<Node>map(mapping -> conformKeys(mapping, name, problems))
        .orElse(node);
  }

  private Mapping conformKeys(Mapping mapping, String name, Problems problems) {
    List<String> known = keys.stream().map(Key::name).toList();
    for (Entry entry : mapping.keeping(key -> !known.contains(key)).entries().values()) {
      problems.add(entry.key().location(), Spelling.unknown("key", entry.key().text(), known));
    }
    Map<String, Entry> kept = new LinkedHashMap<>();
    for (Key<?> key : keys) {
      Entry entry = mapping.entries().get(key.name());
      if (entry != null && counts(entry.value(), key.schema())) {
        Node value = key.schema().validate(entry.value(), key.name(), problems);
        kept.put(key.name(), new Entry(entry.key(), value));
      }
      if (key.required() && isEmpty(Optional.ofNullable(kept.get(key.name())).map(Entry::value))) {
        problems.add(
            mapping.location(),
            "%s needs \"%s\". %s".formatted(name, key.name(), key.description()));
      }
    }
    Mapping conformed = new Mapping(kept, mapping.location());
    rule.accept(conformed, problems);
    return conformed;
  }

  /** An empty section is as good as none. Empty text is not: it may have been lost to a "#". */
  private static boolean counts(Node value, Schema<?> schema) {
    return !(value instanceof Nothing nothing)
        || (!nothing.removes() && schema instanceof ScalarSchema);
  }

  private static boolean isEmpty(Optional<Node> value) {
    return value.map(ListSchema::items).orElse(List.of()).isEmpty();
  }

  @Override
  public T read(Node conformed) {
    return reader.apply(new Values((Mapping) conformed));
  }

  @Override
  public ObjectNode jsonSchema() {
    ObjectNode schema = Schemas.schemaOf("object").put("additionalProperties", false);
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
