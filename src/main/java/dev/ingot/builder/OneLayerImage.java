package dev.ingot.builder;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.profile.EnvValue;
import dev.ingot.system.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** A base that Ingot makes without an engine. {@code createdBy} is its line of history. */
record OneLayerImage(NewLayer layer, Platform platform, String createdBy) {

  static final String TAG = "latest";

  StoredImage putIn(Store store) {
    layer.putInto(store);
    Descriptor config = store.putBlob(MediaTypes.CONFIG, config());
    Manifest manifest = Manifest.image(config, List.of(layer.blob()), Map.of());
    store.tag(manifest, TAG);
    return StoredImage.read(store, manifest);
  }

  private byte[] config() {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode json = Json.MAPPER.createObjectNode().put("created", now);
    json.put("architecture", platform.architecture()).put("os", "linux");
    ObjectNode settings = json.putObject("config");
    settings.putArray("Env").add("PATH=" + EnvValue.DEFAULT_PATH);
    settings.putArray("Cmd").add("bash");
    json.putObject("rootfs")
        .put("type", "layers")
        .putArray("diff_ids")
        .add(layer.diffId().toString());
    json.putArray("history").addObject().put("created", now).put("created_by", createdBy);
    return json.toString().getBytes(UTF_8);
  }
}
