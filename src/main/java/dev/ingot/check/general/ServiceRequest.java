package dev.ingot.check.general;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.check.Keys;
import dev.ingot.system.Json;
import dev.ingot.yaml.MapSchema;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import java.util.Map;
import java.util.Optional;

/**
 * A request to a server, and the expected response.
 *
 * @param json the expected text of each field, by its path
 * @param concurrency how many to send at once, after a single request
 */
record ServiceRequest(
    String path,
    Optional<String> body,
    int status,
    Optional<BoundedRegex> text,
    Map<String, String> json,
    int concurrency) {

  private static final Keys<String> PATH =
      Keys.required(
          "path",
          ScalarSchema.matching("/[!-~]*", "a path from /, with no space"),
          "Such as /health.");
  private static final Keys<Optional<String>> BODY =
      Keys.optional("body", ScalarSchema.TEXT, "JSON to POST. Without it, the request is a GET.");
  private static final Keys<Integer> STATUS =
      Keys.withDefault(
          "status", ScalarSchema.number(100, 599), 200, "The expected status. Defaults to 200.");

  static final RecordSchema<ServiceRequest> SCHEMA =
      Keys.of(
              ServiceRequest::new,
              PATH,
              BODY,
              STATUS,
              Keys.optional("text", BoundedRegex.SCHEMA, "A regex that the response must match."),
              Keys.map(
                  "json",
                  new MapSchema<>(ScalarSchema.TEXT, ScalarSchema.ANY),
                  "The exact values of fields, by paths such as choices.0.text."),
              Keys.withDefault(
                  "concurrency",
                  ScalarSchema.number(1, 64),
                  1,
                  "After a single request, send this many at once."))
          .schema();

  /** The probe script itself decides when the server is ready, so it can only compare a status. */
  static final RecordSchema<ServiceRequest> READY_SCHEMA =
      Keys.of(
              (path, body, status) ->
                  new ServiceRequest(path, body, status, Optional.empty(), Map.of(), 1),
              PATH,
              BODY,
              STATUS)
          .schema();

  int replies() {
    return concurrency == 1 ? 1 : 1 + concurrency;
  }

  /** How a response differs from the expected one, if it does. */
  Optional<String> mismatch(String givenStatus, String answer) {
    if (!givenStatus.equals(String.valueOf(status))) {
      return Optional.of(
          givenStatus.equals("none")
              ? "no complete answer"
              : "status %s, not %d".formatted(givenStatus, status));
    }
    if (text.isPresent() && text.get().firstLineIn(answer).isEmpty()) {
      return Optional.of("the answer does not match " + text.get());
    }
    return json.isEmpty() ? Optional.empty() : wrongField(answer);
  }

  private Optional<String> wrongField(String answer) {
    JsonNode tree;
    try {
      tree = Json.MAPPER.readTree(answer);
    } catch (JsonProcessingException e) {
      return Optional.of("the answer is not JSON");
    }
    for (Map.Entry<String, String> field : json.entrySet()) {
      String pointer = field.getKey().replace("~", "~0").replace("/", "~1").replace('.', '/');
      JsonNode found = tree.at("/" + pointer);
      if (found.isMissingNode()) {
        return Optional.of("the answer has no " + field.getKey());
      }
      String value = found.isValueNode() ? found.asText() : found.toString();
      if (!value.equals(field.getValue())) {
        return Optional.of(
            "%s is \"%s\", not \"%s\"".formatted(field.getKey(), value, field.getValue()));
      }
    }
    return Optional.empty();
  }
}
