package dev.ingot.oci;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads the small JSON documents that describe an image. All are untrusted input. */
public final class Documents {
  /** The manifest size that registries are expected to accept. */
  static final int MAX_BYTES = 4 << 20;

  private static final int MAX_QUOTED_CHARS = 300;

  private Documents() {}

  public static byte[] read(InputStream stream, String what) throws IOException {
    byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
    checkSize(bytes.length, what);
    return bytes;
  }

  public static void checkSize(long size, String what) {
    if (size > MAX_BYTES) {
      throw Failure.environment("cannot read " + what + ": it is larger than the limit of 4 MB");
    }
  }

  /** A failure in {@code reader} is reported as a broken document, never as a usage error. */
  public static <T> T parse(byte[] bytes, String what, Function<JsonNode, T> reader) {
    try {
      return reader.apply(Json.MAPPER.readTree(bytes));
    } catch (IOException e) {
      // Jackson's message quotes the content, which may be a secret.
      throw Failure.environment("cannot read " + what + ": it is not valid JSON");
    } catch (Failure e) {
      throw Failure.environment("cannot read " + what + ": " + printable(e.getMessage()));
    }
  }

  public static byte[] write(JsonNode document) {
    try {
      return Json.MAPPER.writeValueAsBytes(document);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text of a field. Empty if it is missing or null. */
  public static String text(JsonNode parent, String field) {
    return parent.path(field).asText("");
  }

  /** Go writes an empty list as null, so null is accepted. */
  public static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
    if (!array.isArray() && !array.isNull() && !array.isMissingNode()) {
      throw Failure.environment("a field that must be a list has another type");
    }
    List<T> items = new ArrayList<>();
    array.forEach(item -> items.add(reader.apply(item)));
    return List.copyOf(items);
  }

  static Map<String, String> strings(JsonNode object) {
    Map<String, String> strings = new LinkedHashMap<>();
    object.properties().forEach(field -> strings.put(field.getKey(), field.getValue().asText("")));
    return Collections.unmodifiableMap(strings);
  }

  static Platform platform(JsonNode node) {
    return new Platform(text(node, "os"), text(node, "architecture"), text(node, "variant"));
  }

  /** Untrusted text, as one short line with no terminal escapes. */
  public static String printable(String text) {
    return Text.shorten(Text.oneLine(text), MAX_QUOTED_CHARS);
  }
}
