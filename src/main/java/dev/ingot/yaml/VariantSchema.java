package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A mapping whose {@code type} decides its other keys. Changing the type drops the inherited keys.
 */
public record VariantSchema<T>(Map<String, RecordSchema<T>> variants) implements Schema<T> {
  /** The key that selects the variant. */
  public static final Key<String> TYPE =
      Key.required("type", ScalarSchema.ANY, "The type, which decides the other keys.");

  @Override
  public Node merge(Node inherited, Node written) {
    Optional<String> was = typeOf(inherited);
    Optional<String> now = typeOf(written);
    if (was.isPresent() && now.isPresent() && !was.equals(now)) {
      return written;
    }
    return now.or(() -> was)
        .map(variants::get)
        .map(variant -> variant.merge(inherited, written))
        .orElseGet(() -> MapSchema.mergeByKey(inherited, written, name -> Optional.empty()));
  }

  @Override
  public Node validate(Node node, String name, Problems problems) {
    Optional<Mapping> mapping = problems.expectMapping(node, name);
    if (mapping.isEmpty()) {
      return node;
    }
    if (!(mapping.get().get(TYPE.name()).orElse(null) instanceof Scalar type)) {
      problems.add(
          node.location(),
          "\"%s\" needs a \"type\", one of: %s"
              .formatted(name, String.join(", ", variants.keySet())));
      return node;
    }
    RecordSchema<T> variant = variants.get(type.text());
    if (variant == null) {
      problems.add(type.location(), Spelling.unknown("type", type.text(), variants.keySet()));
      return node;
    }
    return variant.validate(node, "\"" + name + "\"", problems);
  }

  @Override
  public T read(Node validated) {
    return typeOf(validated).map(variants::get).orElseThrow().read(validated);
  }

  @Override
  public ObjectNode jsonSchema() {
    ObjectNode schema = Schema.jsonSchemaOf("object");
    List<String> names = List.copyOf(variants.keySet());
    schema.putObject("properties").set(TYPE.name(), ScalarSchema.oneOf(names, n -> n).jsonSchema());
    ArrayNode cases = schema.putArray("allOf");
    variants.forEach(
        (name, variant) -> {
          ObjectNode branch = cases.addObject();
          ObjectNode condition = branch.putObject("if");
          condition.putArray("required").add(TYPE.name());
          condition.putObject("properties").putObject(TYPE.name()).put("const", name);
          branch.set("then", variant.jsonSchema());
        });
    return schema;
  }

  private static Optional<String> typeOf(Node node) {
    return node instanceof Mapping mapping ? mapping.text(TYPE.name()) : Optional.empty();
  }
}
