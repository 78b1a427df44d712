package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import dev.ingot.yaml.Node.Sequence;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the kinds of shape have in common. */
final class Schemas {
  private Schemas() {}

  /** Merges by key. A written null stays, so that validation still sees a misspelt key. */
  static Node mergeByKey(
      Node inherited, Node written, Function<String, Optional<Schema<?>>> shapes) {
    if (!(inherited instanceof Mapping old) || !(written instanceof Mapping changes)) {
      return written;
    }
    Map<String, Entry> merged = new LinkedHashMap<>(old.entries());
    changes
        .entries()
        .forEach(
            (key, entry) ->
                merged.merge(key, entry, (was, now) -> mergeEntry(was, now, shapes.apply(key))));
    return new Mapping(merged, written.location());
  }

  private static Entry mergeEntry(Entry was, Entry now, Optional<Schema<?>> shape) {
    if (now.value() instanceof Nothing nothing) {
      return nothing.removes() ? now : was;
    }
    return shape.isEmpty() || was.value() instanceof Nothing
        ? now
        : new Entry(now.key(), shape.get().merge(was.value(), now.value()));
  }

  static boolean removes(Node node) {
    return node instanceof Nothing nothing && nothing.removes();
  }

  /** The node as a mapping; empty, with a problem added, if it is something else. */
  static Optional<Mapping> asMapping(Node node, String name, Problems problems) {
    if (node instanceof Nothing) {
      return Optional.of(Mapping.empty(node.location()));
    }
    if (node instanceof Mapping mapping) {
      return Optional.of(mapping);
    }
    problems.addRootCause(node.location(), wrongType(name, "a mapping of keys to values", node));
    return Optional.empty();
  }

  static String wrongType(String name, String expected, Node found) {
    String actual =
        found instanceof Mapping ? "a mapping" : found instanceof Sequence ? "a list" : "text";
    return "\"%s\" takes %s, not %s".formatted(name, expected, actual);
  }

  static ObjectNode schemaOf(String... types) {
    ObjectNode schema = JsonNodeFactory.instance.objectNode();
    ArrayNode list = schema.putArray("type");
    Stream.concat(Stream.of(types), Stream.of("null")).forEach(list::add);
    return schema;
  }
}
