package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import dev.ingot.yaml.Node.Scalar;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * A single value, such as a name, a number or a path.
 *
 * @param parser throws a {@link Failure} with the reason if the text is invalid
 * @param normaliser rewrites valid text into its normalised form
 * @param choices the allowed values, or empty if they cannot be listed
 */
public record ScalarSchema<T>(
    Function<Scalar, T> parser, Function<Scalar, String> normaliser, List<String> choices)
    implements Schema<T> {

  /** Any text, including the empty string. */
  public static final ScalarSchema<String> ANY = parsedWithLocation(Scalar::text);

  /** Text that is not blank. */
  public static final ScalarSchema<String> TEXT =
      matching("(?s).*\\S.*", "a value. If it starts with #, put it in quotes");

  public static final ScalarSchema<Boolean> FLAG = parsed(Scalars::flag);
  public static final ScalarSchema<Duration> DURATION = parsed(Scalars::duration);
  public static final ScalarSchema<Integer> FILE_MODE = parsed(Scalars::fileMode);

  /** A path in an image or on a machine. */
  public static final ScalarSchema<String> ABSOLUTE_PATH =
      parsed(Scalars::absolutePath).normalised(scalar -> Scalars.absolutePath(scalar.text()));

  /** An existing file or directory, relative to the document. */
  public static final ScalarSchema<Path> LOCAL_PATH =
      parsedWithLocation(Scalars::localPath).normalised(Scalars::portablePath);

  public static <T> ScalarSchema<T> parsedWithLocation(Function<Scalar, T> parser) {
    return new ScalarSchema<>(parser, Scalar::text, List.of());
  }

  public static <T> ScalarSchema<T> parsed(Function<String, T> parser) {
    return parsedWithLocation(scalar -> parser.apply(scalar.text()));
  }

  public static ScalarSchema<String> matching(String regex, String expected) {
    return parsed(text -> Scalars.matching(text, regex, expected).group());
  }

  public static ScalarSchema<Integer> number(int least, int most) {
    return parsed(text -> Scalars.number(text, least, most));
  }

  public static <E extends Enum<E>> ScalarSchema<E> oneOf(Class<E> type) {
    return oneOf(List.of(type.getEnumConstants()), Text::enumName);
  }

  public static <T> ScalarSchema<T> oneOf(List<T> values, Function<T, String> names) {
    List<String> choices = values.stream().map(names).toList();
    Function<Scalar, T> parser =
        scalar -> {
          if (!choices.contains(scalar.text())) {
            throw Failure.input(Spelling.unknown("value", scalar.text(), choices));
          }
          return values.get(choices.indexOf(scalar.text()));
        };
    return new ScalarSchema<>(parser, Scalar::text, choices);
  }

  public ScalarSchema<T> normalised(Function<Scalar, String> rewrite) {
    return new ScalarSchema<>(parser, rewrite, choices);
  }

  /** The same schema, but each value also has its location. */
  public ScalarSchema<Located<T>> located() {
    return new ScalarSchema<>(
        scalar -> new Located<>(parser.apply(scalar), scalar.location()), normaliser, choices);
  }

  /** Parses a value from outside a document, such as a command-line option. */
  public T parse(String text) {
    return parser.apply(new Scalar(text, SourceLocation.of("the command line")));
  }

  @Override
  public Node merge(Node inherited, Node written) {
    return written;
  }

  @Override
  public Node validate(Node node, String name, Problems problems) {
    Node value = node instanceof Nothing ? new Scalar("", node.location()) : node;
    if (!(value instanceof Scalar scalar)) {
      String hint = value instanceof Mapping ? ". Quote text that contains \": \" or \"{\"" : "";
      problems.add(value.location(), Problems.wrongType(name, "text", value) + hint);
      return value;
    }
    try {
      if (scalar.text().indexOf('\0') >= 0) {
        throw Failure.input("text cannot contain a NUL character");
      }
      T unused = parser.apply(scalar);
      return new Scalar(normaliser.apply(scalar), scalar.location());
    } catch (Failure invalid) {
      // An implied check has a copy of this value, and would report the same error again.
      problems.addRootCause(scalar.location(), name + ": " + invalid.getMessage());
      return scalar;
    }
  }

  @Override
  public T read(Node validated) {
    return parser.apply((Scalar) validated);
  }

  @Override
  public ObjectNode jsonSchema() {
    ObjectNode schema = Schema.jsonSchemaOf("string", "number", "boolean");
    if (!choices.isEmpty()) {
      ArrayNode forms = schema.putArray("anyOf");
      ArrayNode values = forms.addObject().putArray("enum");
      choices.forEach(values::add);
      values.addNull();
      forms.addObject().put("type", "string").put("pattern", "\\$\\{\\{");
    }
    return schema;
  }
}
