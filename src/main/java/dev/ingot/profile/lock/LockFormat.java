package dev.ingot.profile.lock;

import dev.ingot.oci.Digest;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.MapSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.Node.Sequence;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.SourceLocation;
import dev.ingot.yaml.YamlReader;
import dev.ingot.yaml.YamlWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Locks by platform, as YAML with one fact on a line. */
public final class LockFormat {

  static final String SIGNATURE = "# Written by ingot lock";

  /** A pin that a package manager can take as nothing but a name and a version. */
  public static final ScalarSchema<String> PACKAGE = pin("=");

  public static final ScalarSchema<String> PYTHON_PACKAGE = pin("==");

  private static final SourceLocation NOWHERE = SourceLocation.of("a new lock");
  private static final ScalarSchema<Digest> SHA256 = ScalarSchema.parsed(Digest::parse);

  private static final Key<Digest> DIGEST = Key.optional("digest", SHA256, "");
  private static final Key<Digest> CONFIG = Key.required("config", SHA256, "");
  private static final Key<Lock.Base> BASE =
      Key.optional(
          "base",
          RecordSchema.of(
              List.of(DIGEST, CONFIG),
              base -> new Lock.Base(base.get(DIGEST), base.require(CONFIG))),
          "");
  private static final Key<List<String>> ASKED =
      Key.required("asked", ListSchema.of(ScalarSchema.ANY), "");
  private static final Key<List<String>> PACKAGES =
      Key.optional("packages", ListSchema.of(PACKAGE), "");
  private static final Key<List<String>> PIP =
      Key.optional("pip", ListSchema.of(PYTHON_PACKAGE), "");
  private static final RecordSchema<Lock> LOCK =
      RecordSchema.of(
          List.of(ASKED, BASE, PACKAGES, PIP),
          lock -> new Lock(lock.list(ASKED), lock.get(BASE), lock.list(PACKAGES), lock.list(PIP)));

  private static final Key<String> VERSION =
      Key.required(
          "version", ScalarSchema.matching("1", "1, the version that this Ingot reads"), "");
  private static final Key<Map<String, Lock>> PLATFORMS =
      Key.required("platforms", new MapSchema<>(ScalarSchema.TEXT, LOCK), "");
  private static final RecordSchema<Map<String, Lock>> FILE =
      RecordSchema.of(List.of(VERSION, PLATFORMS), file -> file.map(PLATFORMS));

  private LockFormat() {}

  static Map<String, Lock> read(String text, String name) {
    Problems problems = new Problems();
    Node root =
        FILE.validate(YamlReader.read(text, SourceLocation.of(name), problems), "a lock", problems);
    problems.throwIfAny();
    return FILE.read(root);
  }

  static String write(Map<String, Lock> locks) {
    Mapping platforms = Mapping.empty(NOWHERE);
    for (Map.Entry<String, Lock> entry : new TreeMap<>(locks).entrySet()) {
      platforms = platforms.with(entry.getKey(), node(entry.getValue()));
    }
    Mapping root =
        Mapping.empty(NOWHERE).with(VERSION.name(), "1").with(PLATFORMS.name(), platforms);
    return SIGNATURE + ". Commit it beside its profile.\n" + YamlWriter.write(root);
  }

  private static Mapping node(Lock lock) {
    Mapping node = withList(Mapping.empty(NOWHERE), ASKED, lock.asked());
    if (lock.base().isPresent()) {
      Lock.Base base = lock.base().get();
      Mapping empty = Mapping.empty(NOWHERE);
      Mapping digests =
          base.digest().map(digest -> empty.with(DIGEST.name(), digest.toString())).orElse(empty);
      node = node.with(BASE.name(), digests.with(CONFIG.name(), base.config().toString()));
    }
    return withList(withList(node, PACKAGES, lock.packages()), PIP, lock.pip());
  }

  private static Mapping withList(Mapping owner, Key<List<String>> key, List<String> lines) {
    List<Node> items = lines.stream().<Node>map(line -> new Scalar(line, NOWHERE)).toList();
    return items.isEmpty() ? owner : owner.with(key.name(), new Sequence(items, false, NOWHERE));
  }

  private static ScalarSchema<String> pin(String sign) {
    return ScalarSchema.matching(
        "\\w[\\w+.-]*" + sign + "\\w[\\w+.:~^!-]*", "NAME" + sign + "VERSION");
  }
}
