package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.system.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways in which hosted registries differ from distribution, for {@link HostedRegistry}. */
final class Quirks {

  static final String LOGIN = "bWU6cHc="; // me:pw

  /** Returns false to leave the request to the next quirk, and in the end to the real registry. */
  @FunctionalInterface
  interface Quirk {
    boolean answers(FaultyProxy.Exchange exchange) throws IOException, InterruptedException;
  }

  private Quirks() {}

  static Quirk on(String request, FaultyProxy.Fault answer) {
    return when(request, exchange -> true, answer);
  }

  static Quirk when(String request, Quirk condition, FaultyProxy.Fault answer) {
    return exchange -> {
      boolean applies =
          Pattern.compile(request).matcher(exchange.line).find() && condition.answers(exchange);
      if (applies) {
        answer.apply(exchange);
      }
      return applies;
    };
  }

  /** {@code detail} is JSON. */
  static String error(String code, String message, String detail) {
    return "{\"errors\":[{\"code\":\"%s\",\"message\":\"%s\",\"detail\":%s}]}"
        .formatted(code, message, detail);
  }

  static Quirk basicLogin() {
    return when(
        " /v2/",
        it -> !it.header("Authorization").equals("Basic " + LOGIN),
        it -> it.answer(401, "", "WWW-Authenticate: Basic realm=\"registry\""));
  }

  static Quirk tokenLogin(String realm) {
    Quirk service =
        on(
            " " + realm + "\\?",
            it -> {
              boolean known = it.header("Authorization").equals("Basic " + LOGIN);
              it.answer(known ? 200 : 401, known ? "{\"token\":\"granted\"}" : "");
            });
    Quirk guard =
        when(
            " /v2/",
            it -> !it.header("Authorization").equals("Bearer granted"),
            it ->
                it.answer(
                    401,
                    "",
                    "WWW-Authenticate: Bearer realm=\"http://%s%s\",service=\"registry\""
                        .formatted(it.header("Host"), realm)));
    return exchange -> service.answers(exchange) || guard.answers(exchange);
  }

  /** Lists each manifest that was stored with a subject. Quay does not announce that it will. */
  static Quirk referrersApi(boolean announces) {
    Map<String, Set<Descriptor>> referrers = new ConcurrentHashMap<>();
    Quirk list =
        on(
            "GET .*/referrers/",
            it -> {
              List<Descriptor> entries = List.copyOf(referrers.getOrDefault(it.path(), Set.of()));
              it.answer(200, new String(Manifest.index(entries).bytes(), UTF_8));
            });
    Quirk record =
        when(
            "PUT .*/manifests/",
            it -> Manifest.parse(it.body(), "a request").subject().isPresent(),
            it -> {
              Manifest manifest = Manifest.parse(it.body(), "a request");
              Digest subject = manifest.subject().orElseThrow();
              String answer = new String(it.ask(), UTF_8);
              if (answer.startsWith("HTTP/1.1 201")) {
                String path = it.path().replaceFirst("/manifests/.*", "/referrers/" + subject);
                referrers
                    .computeIfAbsent(path, any -> ConcurrentHashMap.newKeySet())
                    .add(manifest.asReferrer());
              }
              String header = announces ? "\r\nOCI-Subject: " + subject : "";
              it.send(answer.replaceFirst("\r\n", header + "\r\n").getBytes(UTF_8));
            });
    return exchange -> list.answers(exchange) || record.answers(exchange);
  }

  /** An ordinary upload starts instead. */
  static Quirk noMounts() {
    return on("POST .*mount=", it -> it.withPath(it.path().replaceFirst("\\?.*", "")).pass());
  }

  /** Blobs are served from a path that needs no login. */
  static Quirk redirectsBlobs(String prefix) {
    Quirk redirect =
        on("GET /v2/.*/blobs/sha256:", it -> it.answer(307, "", "Location: " + prefix + it.path()));
    Quirk storage =
        on("GET " + prefix, it -> it.withPath(it.path().substring(prefix.length())).pass());
    return exchange -> redirect.answers(exchange) || storage.answers(exchange);
  }

  /** Changes the status line and the headers of the real registry's answer. */
  static Quirk rewrites(String request, String from, String to) {
    return on(
        request, it -> it.send(new String(it.ask(), UTF_8).replaceFirst(from, to).getBytes(UTF_8)));
  }

  static Quirk onlyTypes(Set<String> listed) {
    return exchange -> {
      if (!exchange.line.matches("PUT .*/manifests/.*")) {
        return false;
      }
      JsonNode manifest = Json.MAPPER.readTree(exchange.body());
      Optional<String> unknown =
          Stream.of("/artifactType", "/config/mediaType")
              .map(field -> manifest.at(field).asText())
              .filter(type -> !type.isEmpty() && !listed.contains(type))
              .findFirst();
      if (unknown.isPresent()) {
        String detail = "\"unknown media type: %s\"".formatted(unknown.get());
        exchange.answer(400, error("MANIFEST_INVALID", "manifest invalid", detail));
      }
      return unknown.isPresent();
    };
  }

  static Quirk largerThan(int bytes) {
    return exchange -> Long.parseLong("0" + exchange.header("Content-Length")) > bytes;
  }
}
