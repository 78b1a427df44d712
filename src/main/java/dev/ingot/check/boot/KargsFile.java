package dev.ingot.check.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.ingot.check.Output;
import dev.ingot.system.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A file of kernel arguments, as bootc reads it.
 *
 * @param architectures empty if it is for all
 * @param fault why bootc would reject or silently ignore it
 */
public record KargsFile(
    List<String> arguments, Optional<List<String>> architectures, Optional<String> fault) {
  public static final String DIRECTORY = "/usr/lib/bootc/kargs.d";

  private static final String KARGS = "kargs";
  private static final String MATCH = "match-architectures";

  /** bootc compares with Rust's names. */
  private static final Set<String> ARCHITECTURES =
      Set.of(
          "x86_64",
          "aarch64",
          "powerpc64",
          "powerpc64le",
          "s390x",
          "riscv64",
          "loongarch64",
          "arm",
          "x86");

  /** The text of a file with these arguments, which must be printable ASCII. */
  public static String write(List<String> arguments) {
    // For such text, TOML's arrays and strings are JSON's.
    return KARGS + " = " + Json.MAPPER.valueToTree(arguments) + "\n";
  }

  /** The files that {@code print_kargs} found, in the order in which bootc reads them. */
  public static List<KargsFile> allIn(Output output) {
    return output.rows("kargs", 2).stream()
        .map(row -> read(row.get(0), Base64.getDecoder().decode(row.get(1))))
        .toList();
  }

  static KargsFile read(String path, byte[] content) {
    if (!path.matches(Pattern.quote(DIRECTORY) + "/[^/]+\\.toml")) {
      return faulty(path, "is never read: bootc reads only " + DIRECTORY + "/*.toml");
    }
    JsonNode table;
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      table = new TomlMapper().readTree(text.replaceFirst("^\uFEFF", ""));
    } catch (CharacterCodingException e) {
      return faulty(path, "is not in UTF-8");
    } catch (JsonProcessingException e) {
      return faulty(path, "is not valid TOML: " + e.getOriginalMessage());
    }
    for (Map.Entry<String, JsonNode> key : table.properties()) {
      if (!Set.of(KARGS, MATCH).contains(key.getKey())) {
        return faulty(path, "has the key \"%s\", which bootc refuses".formatted(key.getKey()));
      }
      if (!key.getValue().isArray()
          || !key.getValue().valueStream().allMatch(JsonNode::isTextual)) {
        return faulty(path, "must give %s as a list of strings".formatted(key.getKey()));
      }
    }
    if (!table.has(KARGS)) {
      return faulty(path, "lacks the key \"kargs\"");
    }
    Optional<List<String>> architectures =
        Optional.ofNullable(table.get(MATCH)).map(KargsFile::texts);
    Optional<String> fault =
        architectures.orElse(List.of()).stream()
            .filter(name -> !ARCHITECTURES.contains(name))
            .findFirst()
            .map(
                name -> path + " never applies to \"" + name + "\": bootc says x86_64 and aarch64");
    return new KargsFile(texts(table.path(KARGS)), architectures, fault);
  }

  /** What a machine of this architecture boots with. */
  public List<String> argumentsOn(String architecture) {
    return architectures.map(names -> names.contains(architecture)).orElse(true)
        ? arguments
        : List.of();
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static KargsFile faulty(String path, String why) {
    return new KargsFile(List.of(), Optional.empty(), Optional.of(path + " " + why));
  }
}
