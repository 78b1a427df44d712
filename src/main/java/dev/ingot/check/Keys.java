package dev.ingot.check;

import dev.ingot.yaml.Key;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.Schema;
import dev.ingot.yaml.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One or more YAML keys, and how to read a {@code T} from them. A record declares each key once, in
 * the position of the constructor parameter that receives its value.
 *
 * @param all in the order of the checks label. Reordering them changes the label's digest
 */
public record Keys<T>(List<Key<?>> all, Function<Values, T> reader) {
  public static <T> Keys<T> required(String name, Schema<T> schema, String description) {
    Key<T> key = Key.required(name, schema, description);
    return new Keys<>(List.of(key), values -> values.require(key));
  }

  public static <T> Keys<Optional<T>> optional(String name, Schema<T> schema, String description) {
    Key<T> key = Key.optional(name, schema, description);
    return new Keys<>(List.of(key), values -> values.get(key));
  }

  public static <T> Keys<T> withDefault(
      String name, Schema<T> schema, T fallback, String description) {
    return of(value -> value.orElse(fallback), optional(name, schema, description));
  }

  /** An optional list, which is empty by default. */
  public static <T> Keys<List<T>> list(String name, Schema<List<T>> schema, String description) {
    return withDefault(name, schema, List.of(), description);
  }

  /** An optional mapping, which is empty by default. */
  public static <T> Keys<Map<String, T>> map(
      String name, Schema<Map<String, T>> schema, String description) {
    return withDefault(name, schema, Map.of(), description);
  }

  /** Declares no key: the value comes from the keys that every check has. */
  public static <T> Keys<T> derived(Function<Values, T> reader) {
    return new Keys<>(List.of(), reader);
  }

  /** Passes the value of each argument to {@code constructor}. The keys keep this order. */
  public static <A, T> Keys<T> of(Function<A, T> constructor, Keys<A> a) {
    return new Keys<>(a.all, v -> constructor.apply(a.read(v)));
  }

  public static <A, B, T> Keys<T> of(BiFunction<A, B, T> constructor, Keys<A> a, Keys<B> b) {
    return new Keys<>(concat(a, b), v -> constructor.apply(a.read(v), b.read(v)));
  }

  public static <A, B, C, T> Keys<T> of(
      Constructor3<A, B, C, T> constructor, Keys<A> a, Keys<B> b, Keys<C> c) {
    return new Keys<>(concat(a, b, c), v -> constructor.apply(a.read(v), b.read(v), c.read(v)));
  }

  public static <A, B, C, D, T> Keys<T> of(
      Constructor4<A, B, C, D, T> constructor, Keys<A> a, Keys<B> b, Keys<C> c, Keys<D> d) {
    return new Keys<>(
        concat(a, b, c, d), v -> constructor.apply(a.read(v), b.read(v), c.read(v), d.read(v)));
  }

  public static <A, B, C, D, E, T> Keys<T> of(
      Constructor5<A, B, C, D, E, T> constructor,
      Keys<A> a,
      Keys<B> b,
      Keys<C> c,
      Keys<D> d,
      Keys<E> e) {
    return new Keys<>(
        concat(a, b, c, d, e),
        v -> constructor.apply(a.read(v), b.read(v), c.read(v), d.read(v), e.read(v)));
  }

  public static <A, B, C, D, E, F, T> Keys<T> of(
      Constructor6<A, B, C, D, E, F, T> constructor,
      Keys<A> a,
      Keys<B> b,
      Keys<C> c,
      Keys<D> d,
      Keys<E> e,
      Keys<F> f) {
    return new Keys<>(
        concat(a, b, c, d, e, f),
        v -> constructor.apply(a.read(v), b.read(v), c.read(v), d.read(v), e.read(v), f.read(v)));
  }

  /** The schema of a mapping that has exactly these keys. */
  public RecordSchema<T> schema() {
    return RecordSchema.of(all, reader);
  }

  T read(Values values) {
    return reader.apply(values);
  }

  private static List<Key<?>> concat(Keys<?>... groups) {
    return Stream.of(groups).flatMap(group -> group.all.stream()).toList();
  }

  /** A constructor with three parameters. */
  public interface Constructor3<A, B, C, T> {
    T apply(A a, B b, C c);
  }

  /** A constructor with four parameters. */
  public interface Constructor4<A, B, C, D, T> {
    T apply(A a, B b, C c, D d);
  }

  /** A constructor with five parameters. */
  public interface Constructor5<A, B, C, D, E, T> {
    T apply(A a, B b, C c, D d, E e);
  }

  /** A constructor with six parameters. */
  public interface Constructor6<A, B, C, D, E, F, T> {
    T apply(A a, B b, C c, D d, E e, F f);
  }
}
