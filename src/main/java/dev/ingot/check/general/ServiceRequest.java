package dev.ingot.check.general;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.check.BoundedRegex;
import dev.ingot.system.Json;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.MapSchema;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A request to a server, and the answer to expect.
 *
 * @param json the expected text of each field, by its path
 * @param concurrency how many to send at once, after one alone
 */
record ServiceRequest(
    String path,
    Optional<String> body,
    int status,
    Optional<BoundedRegex> text,
    Map<String, String> json,
    int concurrency) {

  private static final Key<String> PATH =
      Key.required(
          "path",
          ScalarSchema.matching("/[!-~]*", "a path from /, with no space"),
          "Such as /health.");
  private static final Key<String> BODY =
      Key.optional("body", ScalarSchema.TEXT, "JSON to POST. Without it, the request is a GET.");
  private static final Key<Integer> STATUS =
      Key.optional(
          "status", ScalarSchema.number(100, 599), "The status to expect. 200 by default.");
  private static final Key<BoundedRegex> TEXT =
      Key.optional("text", BoundedRegex.SCHEMA, "A regular expression to find in the answer.");
  private static final Key<Map<String, String>> JSON =
      Key.optional(
          "json",
          new MapSchema<>(ScalarSchema.TEXT, ScalarSchema.ANY),
          "The exact values of fields, by paths such as choices.0.text.");
  private static final Key<Integer> CONCURRENCY =
      Key.optional(
          "concurrency", ScalarSchema.number(1, 64), "After one alone, send this many at once.");

  static final RecordSchema<ServiceRequest> SCHEMA =
      RecordSchema.of(List.of(PATH, BODY, STATUS, TEXT, JSON, CONCURRENCY), ServiceRequest::read);

  /** Readiness is settled where the server runs, and so by the status alone. */
  static final RecordSchema<ServiceRequest> READY_SHAPE =
      RecordSchema.of(List.of(PATH, BODY, STATUS), ServiceRequest::read);

  private static ServiceRequest read(Values values) {
    return new ServiceRequest(
        values.require(PATH),
        values.get(BODY),
        values.get(STATUS).orElse(200),
        values.get(TEXT),
        values.map(JSON),
        values.get(CONCURRENCY).orElse(1));
  }

  int replies() {
    return concurrency == 1 ? 1 : 1 + concurrency;
  }

  /** What is wrong with an answer, if anything. */
  Optional<String> objection(String givenStatus, String answer) {
    if (!givenStatus.equals(String.valueOf(status))) {
      return Optional.of(
          givenStatus.equals("none")
              ? "no whole answer"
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
