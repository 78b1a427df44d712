package dev.ingot.oci;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.system.Failure;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An image's config. Its bytes never change, as their digest is the image's id in an engine. */
public final class ImageConfig {
  private final byte[] bytes;
  private final JsonNode json;
  private final List<Digest> diffIds;
  private final List<String> assignments;

  private ImageConfig(byte[] bytes, JsonNode json) {
    if (!json.path("rootfs").isObject()) {
      throw Failure.environment("it has no rootfs");
    }
    String type = Documents.text(json.path("rootfs"), "type");
    if (!type.isEmpty() && !type.equals("layers")) {
      throw Failure.environment("its rootfs is of the unknown type " + type);
    }
    this.bytes = bytes.clone();
    this.json = json;
    this.diffIds = Documents.list(json.at("/rootfs/diff_ids"), id -> Digest.parse(id.asText()));
    this.assignments = Documents.list(json.at("/config/Env"), JsonNode::asText);
  }

  /** Reads a config. {@code origin} names its source in error messages. */
  public static ImageConfig parse(byte[] bytes, String origin) {
    return Documents.parse(bytes, "the config of " + origin, json -> new ImageConfig(bytes, json));
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  /** A mutable copy, for deriving another config. */
  public ObjectNode json() {
    return json.deepCopy();
  }

  public Digest digest() {
    return Digest.of(bytes);
  }

  public Platform platform() {
    return Documents.platform(json);
  }

  public Map<String, String> labels() {
    return Documents.strings(json.at("/config/Labels"));
  }

  public Map<String, String> env() {
    Map<String, String> env = new LinkedHashMap<>();
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      env.put(parts[0], parts.length > 1 ? parts[1] : "");
    }
    return Collections.unmodifiableMap(env);
  }

  /** Empty if the image names none, which means root. */
  public String user() {
    return Documents.text(json.path("config"), "User");
  }

  /** Empty if the image names none, which means the root. */
  public String workdir() {
    return Documents.text(json.path("config"), "WorkingDir");
  }

  public List<String> entrypoint() {
    return Documents.list(json.at("/config/Entrypoint"), JsonNode::asText);
  }

  public List<String> cmd() {
    return Documents.list(json.at("/config/Cmd"), JsonNode::asText);
  }

  public Optional<Instant> created() {
    try {
      return Optional.of(OffsetDateTime.parse(Documents.text(json, "created")).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** The digests of the layers when uncompressed, lowest first. */
  public List<Digest> diffIds() {
    return diffIds;
  }
}
