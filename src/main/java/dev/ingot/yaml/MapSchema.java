package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A mapping whose keys the user chooses. */
public record MapSchema<T>(ScalarSchema<String> key, Schema<T> value)
    implements Schema<Map<String, T>> {

  @Override
  public Node merge(Node inherited, Node written) {
    return Schemas.mergeByKey(inherited, written, name -> Optional.of(value));
  }

  @Override
  public Node validate(Node node, String name, Problems problems) {
    Map<String, Entry> kept = new LinkedHashMap<>();
    Mapping mapping =
        Schemas.asMapping(node, name, problems).orElse(Mapping.empty(node.location()));
    for (Entry entry : mapping.entries().values()) {
      if (!Schemas.removes(entry.value())) {
        Scalar id = (Scalar) key.validate(entry.key(), name, problems);
        Node conformed = value.validate(entry.value(), id.text(), problems);
        if (kept.put(id.text(), new Entry(id, conformed)) != null) {
          problems.add(
              id.location(), "repeated key \"%s\", spelt in two ways".formatted(id.text()));
        }
      }
    }
    return new Mapping(kept, node.location());
  }

  @Override
  public Map<String, T> read(Node conformed) {
    Map<String, T> values = new LinkedHashMap<>();
    ((Mapping) conformed).entries().forEach((id, e) -> values.put(id, value.read(e.value())));
    return Collections.unmodifiableMap(values);
  }

  @Override
  public ObjectNode jsonSchema() {
    return Schemas.schemaOf("object").set("additionalProperties", value.jsonSchema());
  }
}
