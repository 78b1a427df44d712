package dev.ingot.yaml;

import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Node.Sequence;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes nodes as YAML that {@link YamlReader} reads back unchanged. */
public final class YamlWriter {
  private static final Pattern SAFE_UNQUOTED = Pattern.compile("[1-9][0-9]{0,8}|0|true|false");

  private YamlWriter() {}

  public static String write(Node node) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    StringWriter out = new StringWriter();
    new Yaml(options).serialize(convert(node, new Resolver()), out);
    return out.toString();
  }

  private static org.yaml.snakeyaml.nodes.Node convert(Node node, Resolver resolver) {
    if (node instanceof Mapping mapping) {
      List<NodeTuple> tuples =
          mapping.entries().values().stream()
              .map(e -> new NodeTuple(convert(e.key(), resolver), convert(e.value(), resolver)))
              .toList();
      return new MappingNode(Tag.MAP, tuples, FlowStyle.BLOCK);
    }
    if (node instanceof Sequence list) {
      return new SequenceNode(
          Tag.SEQ, list.items().stream().map(i -> convert(i, resolver)).toList(), FlowStyle.BLOCK);
    }
    if (node instanceof Scalar scalar) {
      // Other readers would take an unquoted 0755 or 3.10 for a number, so those are quoted.
      String text = scalar.text();
      boolean unquoted = SAFE_UNQUOTED.matcher(text).matches();
      Tag tag = unquoted ? resolver.resolve(NodeId.scalar, text, true) : Tag.STR;
      return new ScalarNode(tag, text, null, null, style(text));
    }
    return new ScalarNode(Tag.NULL, "null", null, null, ScalarStyle.PLAIN);
  }

  private static ScalarStyle style(String text) {
    if (text.chars().anyMatch(c -> c == 0x85 || c == 0x2028 || c == 0x2029)) {
      return ScalarStyle.DOUBLE_QUOTED; // YAML's other line breaks survive only as escapes.
    }
    return text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
  }
}
