package dev.ingot.report.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.rig.Await;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Real Chromium, with its network off, through the few WebDriver calls that tests need. */
final class Browser implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("successfully on port ([0-9]+)\\.");

  private final Invocation lifetime = Shell.invocation(Map.of());
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String session;

  Browser() {
    Tools.require("chromedriver");
    String directory = lifetime.scratchDirectory().value().toString();
    ChildProcess driver =
        lifetime
            .processes()
            .start(
                Command.of("sh", "-c", "exec chromedriver --port=0 >&2")
                    .withVariables(Map.of("TMPDIR", directory)));
    Await.until("chromedriver", () -> PORT.matcher(driver.stderr()).find());
    String server =
        "http://127.0.0.1:"
            + PORT.matcher(driver.stderr()).results().findFirst().orElseThrow().group(1);
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--window-size=1280,700"));
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox");
    }
    JsonNode made =
        post(
            server + "/session",
            Map.of(
                "capabilities",
                Map.of("alwaysMatch", Map.of("goog:chromeOptions", Map.of("args", flags)))));
    session = server + "/session/" + made.path("sessionId").asText();
  }

  void open(Path file) {
    post(session + "/url", Map.of("url", file.toUri().toString()));
  }

  /** With the mouse, so it fails on an element that is hidden or covered. */
  void click(String selector) {
    post(element(selector) + "/click", Map.of());
  }

  void type(String selector, String text) {
    post(element(selector) + "/value", Map.of("text", text));
  }

  /** What each matching element shows. */
  List<String> texts(String selector) {
    return evaluate(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)",
            selector)
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }

  JsonNode evaluate(String script, String... arguments) {
    return post(session + "/execute/sync", Map.of("script", script, "args", arguments));
  }

  /** A command of Chromium's DevTools protocol. */
  JsonNode devTools(String command, Map<String, ?> parameters) {
    return post(session + "/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  /** Errors of scripts, and whatever the page's policy refused, since the last call. */
  List<String> errors() {
    return post(session + "/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  @Override
  public void close() {
    try (lifetime) {
      send(HttpRequest.newBuilder(URI.create(session)).DELETE());
    }
  }

  private String element(String selector) {
    JsonNode found = post(session + "/element", Map.of("using", "css selector", "value", selector));
    return session + "/element/" + found.elements().next().asText();
  }

  private JsonNode post(String url, Map<String, ?> body) {
    return send(
        HttpRequest.newBuilder(URI.create(url))
            .POST(HttpRequest.BodyPublishers.ofString(Json.MAPPER.valueToTree(body).toString())));
  }

  private JsonNode send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> response =
          http.send(
              request.timeout(Duration.ofMinutes(3)).build(), HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
      return Json.MAPPER.readTree(response.body()).path("value");
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
