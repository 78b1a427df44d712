package dev.ingot.engine;

import static com.github.dockerjava.transport.DockerHttpClient.Request.Method.DELETE;
import static com.github.dockerjava.transport.DockerHttpClient.Request.Method.GET;
import static com.github.dockerjava.transport.DockerHttpClient.Request.Method.POST;
import static dev.ingot.engine.EngineApi.request;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Platform;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** The API's calls on images, and the ways in which engines differ in them. */
final class ImageApi {
  /** Goes into a URL's path as it is. */
  private static final Pattern NAME =
      Pattern.compile("(?!.*/[./])[A-Za-z0-9][A-Za-z0-9_.:@/-]{0,511}");

  private final EngineApi api;
  private final Engine.Facts facts;
  private final Map<String, Digest> configDigests = new ConcurrentHashMap<>();

  ImageApi(EngineApi api, Engine.Facts facts) {
    this.api = api;
    this.facts = facts;
  }

  Optional<EngineImage> inspect(String name) {
    return api.send("inspect " + name, request(GET, path(name) + "/json"), Json.MAPPER::readTree)
        .map(this::describe);
  }

  void tag(String image, String name) {
    int colon = name.lastIndexOf(':');
    boolean tagged = colon > name.lastIndexOf('/');
    String query =
        "?repo=%s&tag=%s"
            .formatted(
                URLEncoder.encode(tagged ? name.substring(0, colon) : name, UTF_8),
                URLEncoder.encode(tagged ? name.substring(colon + 1) : "latest", UTF_8));
    var request = request(POST, path(image) + "/tag" + query);
    if (api.send("tag " + name, request, InputStream::readAllBytes).isEmpty()) {
      throw gone("tag", image);
    }
  }

  void removeTag(String name) {
    api.send(
        "remove " + name, request(DELETE, path(name) + "?noprune=true"), InputStream::readAllBytes);
  }

  void load(InputStream archive) {
    var request =
        request(POST, "/images/load?quiet=true")
            .putHeader("content-type", "application/x-tar")
            .body(archive);
    String action = "load an image into " + facts.kind();
    if (api.send(action, request, ImageApi::requireNoError).isEmpty()) {
      throw Failure.environment("cannot " + action + ": a layer or the endpoint is missing");
    }
  }

  <T> T save(String id, EngineApi.BodyReader<T> reader) {
    return save(id, path(id) + "/get", reader);
  }

  /** Podman alone. Its endpoint for one image would compress every layer itself. */
  <T> T saveAsOci(String id, EngineApi.BodyReader<T> reader) {
    String export =
        "/v4.0.0/libpod/images/export?format=oci-archive&ociAcceptUncompressedLayers=true";
    return save(id, export + "&references=" + id, reader);
  }

  private <T> T save(String id, String path, EngineApi.BodyReader<T> reader) {
    String action = "read " + id + " from " + facts.kind();
    return api.send(action, request(GET, path), reader).orElseThrow(() -> gone("read", id));
  }

  private EngineImage describe(JsonNode image) {
    String id = image.path("Id").asText();
    JsonNode config = image.path("Config");
    Map<String, String> labels = new HashMap<>();
    config.path("Labels").forEachEntry((name, value) -> labels.put(name, value.asText()));
    return new EngineImage(
        id,
        facts.idIsConfigDigest()
            ? Digest.parse(id)
            : configDigests.computeIfAbsent(id, unused -> save(id, ImageApi::configDigestIn)),
        labels,
        config.path("User").asText(""),
        texts(config.path("Entrypoint")),
        texts(config.path("Cmd")),
        new Platform(
            image.path("Os").asText(),
            image.path("Architecture").asText(),
            image.path("Variant").asText("")),
        instant(image.path("Created").asText("")),
        texts(image.path("RepoDigests")));
  }

  /** Docker's containerd store reveals the config's digest only in a saved archive. */
  static Digest configDigestIn(InputStream archive) throws IOException {
    TarArchiveInputStream tar = new TarArchiveInputStream(archive);
    for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
      if (entry.getName().equals("manifest.json")) {
        String file = Json.MAPPER.readTree(tar.readAllBytes()).at("/0/Config").asText();
        return Digest.parse("sha256:" + file.replaceAll("^blobs/sha256/|\\.json$", ""));
      }
    }
    throw new IOException("its archive has no manifest.json");
  }

  /** Docker answers 200 before it starts, and reports a failure among the messages that follow. */
  private static boolean requireNoError(InputStream body) throws IOException {
    try (MappingIterator<JsonNode> items = Json.MAPPER.readerFor(JsonNode.class).readValues(body)) {
      while (items.hasNextValue()) {
        JsonNode item = items.nextValue();
        if (item.has("error") || item.has("errorDetail")) {
          throw new IOException(item.at("/errorDetail/message").asText(item.toString()));
        }
      }
    }
    return true;
  }

  private static String path(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Failure.input("\"" + name + "\" is not the name of an image");
    }
    return "/images/" + name;
  }

  private Failure gone(String verb, String image) {
    return Failure.environment(
        "cannot %s %s: %s has no such image".formatted(verb, image, facts.kind()));
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static Instant instant(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      return Instant.EPOCH; // An image need not say when it was made.
    }
  }
}
