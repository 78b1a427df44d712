package dev.ingot.yaml;

import dev.ingot.yaml.Node.Entry;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Nothing;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Node.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Turns YAML's parsing events into nodes. No constructor runs, so a tag cannot build objects. */
public final class YamlReader {
  private static final int MAX_DEPTH = 50;

  /** In characters, with aliases expanded and each node counted as {@link #NODE_WEIGHT}. */
  private static final long MAX_WEIGHT = 4 << 20;

  private static final int MAX_FOLDS = 100;
  private static final int NODE_WEIGHT = 20;
  private static final String REPLACE = "!replace";
  private static final String STRING = "tag:yaml.org,2002:str";
  private static final Set<String> NULLS = Set.of("null", "Null", "NULL", "~");

  private record Anchored(Node node, long weight, int height) {}

  private final Parser parser;
  private final List<String> lines;
  private final SourceLocation origin;
  private final Problems problems;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long weight;
  private int deepest;

  private YamlReader(String text, SourceLocation origin, Problems problems) {
    this.parser = new ParserImpl(new StreamReader(text), new LoaderOptions());
    this.lines = text.lines().toList();
    this.origin = origin;
    this.problems = problems;
  }

  /** Reads one document. Throws on a syntax error, and adds other errors to {@code problems}. */
  public static Node read(String text, SourceLocation origin, Problems problems) {
    try {
      return new YamlReader(text, origin, problems).onlyDocument();
    } catch (MarkedYAMLException e) {
      Located<String> error = YamlErrors.explain(e, text, origin);
      throw problems.fatal(error.location(), error.value());
    } catch (ReaderException e) {
      Located<String> error = YamlErrors.explain(e, text, origin);
      throw problems.fatal(error.location(), error.value());
    }
  }

  private Node onlyDocument() {
    Node document = new Nothing(false, origin.at(1, 1));
    parser.getEvent();
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      parser.getEvent();
      Node next = node(0);
      parser.getEvent();
      if (document instanceof Nothing) {
        document = next;
      } else if (!(next instanceof Nothing)) {
        throw problems.fatal(
            next.location(), "a second YAML document starts here. A file may have only one");
      }
    }
    return document;
  }

  private Node node(int depth) {
    NodeEvent event = (NodeEvent) parser.getEvent();
    Mark mark = event.getStartMark();
    SourceLocation location = origin.at(mark.getLine() + 1, mark.getColumn() + 1);
    if (event instanceof AliasEvent) {
      return alias(event.getAnchor(), depth, location);
    }
    long weightBefore = weight;
    int deepestBefore = deepest;
    deepest = depth;
    Node node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, depth, location)
            : collection((CollectionStartEvent) event, depth + 1, location);
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), new Anchored(node, weight - weightBefore, deepest - depth));
    }
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  private Node alias(String name, int depth, SourceLocation location) {
    Anchored target = anchors.get(name);
    if (target == null) {
      throw problems.fatal(
          location,
          "the anchor &%s must be fully defined before this alias. Quote text that starts with *"
              .formatted(name));
    }
    countTowardsLimits(target.weight(), depth + target.height(), location);
    return target.node();
  }

  private Node scalar(ScalarEvent event, int depth, SourceLocation location) {
    String text = event.getValue();
    countTowardsLimits(NODE_WEIGHT + (long) text.length(), depth, location);
    if (REPLACE.equals(event.getTag())) {
      return new Sequence(
          text.isEmpty() ? List.of() : List.of(new Scalar(text, location)), true, location);
    }
    rejectOtherTags(event.getTag(), STRING, location);
    if (!event.isLiteral()) {
      recordFolds(event, location);
    }
    boolean plain = event.isPlain() && event.getTag() == null;
    return plain && (text.isEmpty() || NULLS.contains(text))
        ? new Nothing(!text.isEmpty(), location)
        : new Scalar(text, location);
  }

  private void recordFolds(ScalarEvent event, SourceLocation location) {
    int first = event.getStartMark().getLine();
    int last =
        Math.min(event.getEndMark().getLine(), Math.min(lines.size() - 1, first + MAX_FOLDS));
    for (int i = first; i < last; i++) {
      String before = lines.get(i).strip();
      String after = lines.get(i + 1).strip().split("[\\s\"']+", -1)[0];
      String words = before.substring(before.lastIndexOf(' ') + 1) + " " + after;
      if (!after.isEmpty() && event.getValue().contains(words)) {
        problems.addFold(location, words);
      }
    }
  }

  private Node collection(CollectionStartEvent event, int depth, SourceLocation location) {
    countTowardsLimits(NODE_WEIGHT, depth, location);
    if (event.is(Event.ID.MappingStart)) {
      rejectOtherTags(event.getTag(), "tag:yaml.org,2002:map", location);
      return mapping(depth, location);
    }
    rejectOtherTags(event.getTag(), REPLACE, location);
    List<Node> items = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      items.add(node(depth));
    }
    parser.getEvent();
    return new Sequence(items, REPLACE.equals(event.getTag()), location);
  }

  private Mapping mapping(int depth, SourceLocation location) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    List<Node> merged = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      Node written = node(depth);
      Node value = node(depth);
      if (!(written instanceof Scalar key)) {
        problems.add(written.location(), "a key must be text. Put it in quotes");
      } else if (key.text().equals("<<")) {
        merged.addAll(value instanceof Sequence list ? list.items() : List.of(value));
      } else {
        Entry first = entries.putIfAbsent(key.text(), new Entry(key, value));
        if (first != null) {
          problems.add(
              key.location(),
              "repeated key \"%s\", first on line %d. Merge the two"
                  .formatted(key.text(), first.key().location().line()));
        }
      }
    }
    parser.getEvent();
    for (Node source : merged) {
      if (source instanceof Mapping defaults) {
        defaults.entries().forEach(entries::putIfAbsent);
      } else {
        problems.add(source.location(), "<< takes a mapping, or a list of them");
      }
    }
    return new Mapping(entries, location);
  }

  private void rejectOtherTags(@Nullable String tag, String allowed, SourceLocation location) {
    if (tag != null && !tag.equals(allowed)) {
      problems.addRootCause(
          location,
          "the tag %s is not allowed here. The only tag is !replace, on a list. Quote text that starts with !"
              .formatted(tag.replace("tag:yaml.org,2002:", "!!")));
    }
  }

  private void countTowardsLimits(long added, int depth, SourceLocation location) {
    weight += added;
    deepest = Math.max(deepest, depth);
    if (depth > MAX_DEPTH) {
      throw problems.fatal(location, "nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
    if (weight > MAX_WEIGHT) {
      throw problems.fatal(
          location, "too large: with its aliases expanded, it exceeds the limit of 4 MB");
    }
  }
}
