package dev.ingot.check.suite;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.check.CheckType;
import dev.ingot.check.kernellog.KernelLogCheck;
import dev.ingot.system.Json;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.VariantSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The checks that {@code ingot watch} runs: the kernel log, from the start of the command. */
public final class WatchedChecks {
  private static final CheckType TYPE = KernelLogCheck.TYPE;

  private WatchedChecks() {}

  /** With a profile, its {@code kernel-log} checks supply the IDs and extra rules. */
  public static ChecksLabel of(Optional<ChecksLabel> profile) {
    ObjectNode label = Json.MAPPER.createObjectNode().put("version", ChecksLabel.VERSION);
    ObjectNode watched = label.putObject(Suite.CHECKS.name());
    List<String> ownKeys = TYPE.schema().keys().stream().map(Key::name).toList();
    for (var entry : profile.map(WatchedChecks::checksIn).orElse(Set.of())) {
      if (entry.getValue().path(VariantSchema.TYPE.name()).asText().equals(TYPE.name())) {
        watched.set(entry.getKey(), ((ObjectNode) entry.getValue()).retain(ownKeys));
      }
    }
    if (watched.isEmpty()) {
      watched.putObject(TYPE.name());
    }
    watched.forEach(
        check ->
            ((ObjectNode) check).put(VariantSchema.TYPE.name(), TYPE.name()).put("since", "run"));
    return ChecksLabel.read(label.toString(), "watch");
  }

  private static Set<Map.Entry<String, JsonNode>> checksIn(ChecksLabel label) {
    try {
      return Json.MAPPER.readTree(label.json()).path(Suite.CHECKS.name()).properties();
    } catch (JsonProcessingException e) {
      throw new AssertionError("a label that was read once can be read again", e);
    }
  }
}
