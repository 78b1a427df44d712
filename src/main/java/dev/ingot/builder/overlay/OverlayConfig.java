package dev.ingot.builder.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.builder.plan.Finish;
import dev.ingot.oci.Digest;
import dev.ingot.oci.ImageConfig;
import dev.ingot.profile.Profile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Changes an image's config as the finish's instructions do in an engine. */
final class OverlayConfig {
  private OverlayConfig() {}

  /** The time stays the foundation's, so that the result depends on nothing else. */
  static ImageConfig of(ImageConfig foundation, Profile.Settings settings, Optional<Digest> layer) {
    ObjectNode json = foundation.json();
    ObjectNode config = section(json, "config");

    Map<String, String> env = new LinkedHashMap<>(foundation.env());
    env.putAll(settings.env());
    if (!settings.libraryPaths().isEmpty()) {
      String ours = String.join(":", settings.libraryPaths());
      env.merge(
          Finish.LIBRARY_PATH, ours, (old, unused) -> old.isEmpty() ? ours : ours + ":" + old);
    }
    set(
        config,
        "Env",
        env.entrySet().stream().map(pair -> pair.getKey() + "=" + pair.getValue()).toList());
    new TreeMap<>(settings.labels()).forEach(section(config, "Labels")::put);
    settings.user().ifPresent(user -> config.put("User", user));
    settings.workdir().ifPresent(directory -> config.put("WorkingDir", directory));
    if (settings.entrypoint().isPresent()) {
      set(config, "Entrypoint", settings.entrypoint().get());
      config.remove("Cmd"); // It was meant for another program.
    }
    settings.cmd().ifPresent(words -> set(config, "Cmd", words));

    List<Digest> layers = Stream.concat(foundation.diffIds().stream(), layer.stream()).toList();
    set(section(json, "rootfs"), "diff_ids", layers.stream().map(Digest::toString).toList());
    // Engines take no history, but not one that leaves layers out.
    if (json.get("history") instanceof ArrayNode history && !history.isEmpty()) {
      ObjectNode line = history.addObject();
      foundation.created().ifPresent(time -> line.put("created", time.toString()));
      line.put("created_by", "ingot build: the finish");
      if (layer.isEmpty()) {
        line.put("empty_layer", true);
      }
    }
    return ImageConfig.parse(json.toString().getBytes(UTF_8), "the new image");
  }

  private static ObjectNode section(ObjectNode owner, String name) {
    return owner.get(name) instanceof ObjectNode existing ? existing : owner.putObject(name);
  }

  private static void set(ObjectNode owner, String name, List<String> words) {
    words.forEach(owner.putArray(name)::add);
  }
}
