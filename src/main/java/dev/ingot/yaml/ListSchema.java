package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Node.Sequence;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A list. A single value is read as a list of one. Items are appended to the inherited ones.
 *
 * @param replacing whether the list replaces the inherited one instead
 * @param identity if present, an item replaces an earlier one for which this gives the same result
 */
public record ListSchema<T>(
    Schema<T> item, boolean replacing, Optional<UnaryOperator<String>> identity)
    implements Schema<List<T>> {

  public static <T> ListSchema<T> of(Schema<T> item) {
    return new ListSchema<>(item, false, Optional.empty());
  }

  public ListSchema<T> replacingInherited() {
    return new ListSchema<>(item, true, identity);
  }

  public ListSchema<T> distinct() {
    return distinctBy(UnaryOperator.identity());
  }

  public ListSchema<T> distinctBy(UnaryOperator<String> key) {
    return new ListSchema<>(item, replacing, Optional.of(key));
  }

  /** The items of a list. A single value counts as a list of one. */
  public static List<Node> items(Node node) {
    if (node instanceof Sequence list) {
      return list.items();
    }
    return node instanceof Nothing ? List.of() : List.of(node);
  }

  @Override
  public Node merge(Node inherited, Node written) {
    if (replacing || (written instanceof Sequence list && list.replaces())) {
      return written;
    }
    List<Node> all = Stream.concat(items(inherited).stream(), items(written).stream()).toList();
    return new Sequence(all, false, written.location());
  }

  @Override
  public Node validate(Node node, String name, Problems problems) {
    if (node instanceof Mapping && item instanceof ScalarSchema) {
      problems.add(node.location(), Problems.wrongType(name, "a list", node));
      return node;
    }
    Map<Object, Node> kept = new LinkedHashMap<>();
    for (Node written : items(node)) {
      if (written instanceof Nothing) {
        problems.add(written.location(), name + ": an item is empty. Remove it, or quote it");
        continue;
      }
      Node value = item.validate(written, name, problems);
      Object key =
          identity.isPresent() && value instanceof Scalar scalar
              ? identity.get().apply(scalar.text())
              : kept.size();
      kept.put(key, value);
    }
    return new Sequence(List.copyOf(kept.values()), false, node.location());
  }

  @Override
  public List<T> read(Node validated) {
    return items(validated).stream().map(item::read).toList();
  }

  @Override
  public ObjectNode jsonSchema() {
    ObjectNode schema = JsonNodeFactory.instance.objectNode();
    ArrayNode forms = schema.putArray("anyOf");
    forms.addObject().put("type", "array").set("items", item.jsonSchema());
    forms.add(item.jsonSchema());
    return schema;
  }
}
