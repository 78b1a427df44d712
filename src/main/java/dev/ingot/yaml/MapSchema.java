package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import dev.ingot.yaml.Node.Scalar;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A mapping whose keys the user chooses. */
public record MapSchema<T>(ScalarSchema<String> key, Schema<T> value)
    implements Schema<Map<String, T>> {

  @Override
  public Node merge(Node inherited, Node written) {
    return mergeByKey(inherited, written, name -> Optional.of(value));
  }

  /**
   * Merges two mappings. An explicit null is kept, so that validation can catch a misspelled key.
   */
  static Node mergeByKey(
      Node inherited, Node written, Function<String, Optional<Schema<?>>> schemas) {
    if (!(inherited instanceof Mapping old) || !(written instanceof Mapping changes)) {
      return written;
    }
    Map<String, Entry> merged = new LinkedHashMap<>(old.entries());
    for (Entry entry : changes.entries().values()) {
      String key = entry.key().text();
      merged.merge(key, entry, (was, now) -> mergeEntry(was, now, schemas.apply(key)));
    }
    return new Mapping(merged, written.location());
  }

  private static Entry mergeEntry(Entry was, Entry now, Optional<Schema<?>> schema) {
    if (now.value() instanceof Nothing nothing) {
      return nothing.removes() ? now : was;
    }
    return schema.isEmpty() || was.value() instanceof Nothing
        ? now
        : new Entry(now.key(), schema.get().merge(was.value(), now.value()));
  }

  @Override
  public Node validate(Node node, String name, Problems problems) {
    Map<String, Entry> kept = new LinkedHashMap<>();
    Mapping mapping = problems.expectMapping(node, name).orElse(Mapping.empty(node.location()));
    for (Entry entry : mapping.entries().values()) {
      if (!(entry.value() instanceof Nothing nothing && nothing.removes())) {
        Scalar id = (Scalar) key.validate(entry.key(), name, problems);
        Node valid = value.validate(entry.value(), id.text(), problems);
        if (kept.put(id.text(), new Entry(id, valid)) != null) {
          problems.add(
              id.location(), "repeated key \"%s\", spelled in two ways".formatted(id.text()));
        }
      }
    }
    return new Mapping(kept, node.location());
  }

  @Override
  public Map<String, T> read(Node validated) {
    Map<String, T> values = new LinkedHashMap<>();
    ((Mapping) validated).entries().forEach((id, e) -> values.put(id, value.read(e.value())));
    return Collections.unmodifiableMap(values);
  }

  @Override
  public ObjectNode jsonSchema() {
    return Schema.jsonSchemaOf("object").set("additionalProperties", value.jsonSchema());
  }
}
