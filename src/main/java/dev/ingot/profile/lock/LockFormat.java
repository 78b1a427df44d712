package dev.ingot.profile.lock;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.oci.Digest;
import dev.ingot.yaml.JsonNodes;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.MapSchema;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Problems;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.SourceLocation;
import dev.ingot.yaml.YamlReader;
import dev.ingot.yaml.YamlWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The lock file format: YAML with one section per platform and one pin per line. */
public final class LockFormat {

  static final String SIGNATURE = "# Written by ingot lock";

  /** A pin, restricted so that a package manager can only read it as a name and a version. */
  public static final ScalarSchema<String> PACKAGE = pin("=");

  public static final ScalarSchema<String> PYTHON_PACKAGE = pin("==");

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
    ObjectNode root = JsonNodeFactory.instance.objectNode().put(VERSION.name(), "1");
    ObjectNode platforms = root.putObject(PLATFORMS.name());
    new TreeMap<>(locks).forEach((platform, lock) -> put(lock, platforms.putObject(platform)));
    return SIGNATURE
        + ". Commit it beside its profile.\n"
        + YamlWriter.write(JsonNodes.fromJson(root, SourceLocation.of("a new lock")));
  }

  private static void put(Lock lock, ObjectNode section) {
    put(ASKED, lock.asked(), section);
    if (lock.base().isPresent()) {
      ObjectNode base = section.putObject(BASE.name());
      lock.base().get().digest().ifPresent(digest -> base.put(DIGEST.name(), digest.toString()));
      base.put(CONFIG.name(), lock.base().get().config().toString());
    }
    put(PACKAGES, lock.packages(), section);
    put(PIP, lock.pip(), section);
  }

  /** Leaves out an empty list. */
  private static void put(Key<List<String>> key, List<String> items, ObjectNode section) {
    items.forEach(item -> section.withArrayProperty(key.name()).add(item));
  }

  private static ScalarSchema<String> pin(String sign) {
    return ScalarSchema.matching(
        "\\w[\\w+.-]*" + sign + "\\w[\\w+.:~^!-]*", "NAME" + sign + "VERSION");
  }
}
