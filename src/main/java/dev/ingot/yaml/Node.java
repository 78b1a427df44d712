package dev.ingot.yaml;

import dev.ingot.system.Failure;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A node of a YAML document. Scalars keep their text as typed: {@code 3.10} is not a number. */
public sealed interface Node {
  SourceLocation location();

  /** The same tree with each scalar rewritten, keys included. */
  static Node rewrite(Node node, UnaryOperator<Scalar> change) {
    if (node instanceof Sequence list) {
      List<Node> items = list.items().stream().map(item -> rewrite(item, change)).toList();
      return new Sequence(items, list.replaces(), list.location());
    }
    if (node instanceof Mapping mapping) {
      Map<String, Entry> entries = new LinkedHashMap<>();
      for (Entry entry : mapping.entries().values()) {
        Scalar key = (Scalar) rewrite(entry.key(), change);
        if (entries.put(key.text(), new Entry(key, rewrite(entry.value(), change))) != null) {
          throw Failure.input("%s: repeated key \"%s\"".formatted(key.location(), key.text()));
        }
      }
      return new Mapping(entries, mapping.location());
    }
    return node instanceof Scalar scalar ? change.apply(scalar) : node;
  }

  /** Text. */
  record Scalar(String text, SourceLocation location) implements Node {}

  /** No value. An explicit {@code null} removes the inherited value; an empty section does not. */
  record Nothing(boolean removes, SourceLocation location) implements Node {}

  /** A list. One that {@code replaces} discards the inherited list. */
  record Sequence(List<Node> items, boolean replaces, SourceLocation location) implements Node {
    public Sequence {
      items = List.copyOf(items);
    }
  }

  /** A key and its value, each with its own location. */
  record Entry(Scalar key, Node value) {}

  /** Keys and values, in the order written. */
  record Mapping(Map<String, Entry> entries, SourceLocation location) implements Node {
    public Mapping {
      entries = Collections.unmodifiableMap(new LinkedHashMap<>(entries));
    }

    public static Mapping empty(SourceLocation location) {
      return new Mapping(Map.of(), location);
    }

    /** The key's value, if it has one. */
    public Optional<Node> get(String key) {
      return Optional.ofNullable(entries.get(key))
          .map(Entry::value)
          .filter(value -> !(value instanceof Nothing));
    }

    public Optional<String> text(String key) {
      return get(key).map(value -> value instanceof Scalar scalar ? scalar.text() : null);
    }

    /** The items of the list under the key, or else none. */
    public List<Node> items(String key) {
      return get(key).map(ListSchema::items).orElse(List.of());
    }

    /** The mapping under the key, or else an empty one. */
    public Mapping section(String key) {
      return get(key).orElse(null) instanceof Mapping section ? section : empty(location);
    }

    public Mapping with(String key, Node value) {
      Map<String, Entry> changed = new LinkedHashMap<>(entries);
      Entry old = entries.get(key);
      changed.put(
          key, new Entry(old == null ? new Scalar(key, value.location()) : old.key(), value));
      return new Mapping(changed, location);
    }

    public Mapping with(String key, String text) {
      return with(key, new Scalar(text, location));
    }

    public Mapping filterKeys(Predicate<String> keys) {
      Map<String, Entry> kept = new LinkedHashMap<>(entries);
      kept.keySet().removeIf(keys.negate());
      return new Mapping(kept, location);
    }
  }
}
