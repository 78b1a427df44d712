package dev.ingot.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Node.Sequence;
import java.util.LinkedHashMap;
import java.util.Map;

/** Converts between nodes and JSON, so that JSON is validated by the same schemas as YAML. */
public final class JsonNodes {
  private JsonNodes() {}

  public static JsonNode toJson(Node node) {
    JsonNodeFactory json = JsonNodeFactory.instance;
    if (node instanceof Mapping mapping) {
      ObjectNode object = json.objectNode();
      mapping.entries().forEach((key, entry) -> object.set(key, toJson(entry.value())));
      return object;
    }
    if (node instanceof Sequence list) {
      return json.arrayNode().addAll(list.items().stream().map(JsonNodes::toJson).toList());
    }
    return node instanceof Scalar scalar ? json.textNode(scalar.text()) : json.nullNode();
  }

  public static Node fromJson(JsonNode json, SourceLocation location) {
    if (json.isObject()) {
      Map<String, Entry> entries = new LinkedHashMap<>();
      json.forEachEntry(
          (key, value) ->
              entries.put(key, new Entry(new Scalar(key, location), fromJson(value, location))));
      return new Mapping(entries, location);
    }
    if (json.isArray()) {
      return new Sequence(
          json.valueStream().map(i -> fromJson(i, location)).toList(), false, location);
    }
    return json.isNull() ? new Nothing(true, location) : new Scalar(json.asText(), location);
  }
}
