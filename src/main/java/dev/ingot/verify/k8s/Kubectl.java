package dev.ingot.verify.k8s;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.check.Output;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import dev.ingot.system.Processes;
import dev.ingot.system.Text;
import java.util.List;

/**
 * The user's own kubectl, with its context and credentials.
 *
 * @param namespace empty for that of the context
 */
record Kubectl(Processes processes, String namespace) {
  Command command(String... arguments) {
    return Command.of("kubectl")
        .with(namespace.isEmpty() ? List.of() : List.of("--namespace=" + namespace))
        .with(arguments);
  }

  /** Its output, or "cannot ACTION" with the last line of its error. */
  String run(Command command, String action) {
    Processes.Result result = processes.run(command);
    if (!result.succeeded()) {
      throw Failure.environment(
          "cannot %s: %s"
              .formatted(action, new Output(result.exitCode(), "", result.stderr()).errorLine()));
    }
    return result.stdout();
  }

  static JsonNode json(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw Failure.environment(
          "kubectl printed no JSON: " + Text.shorten(Text.oneLine(text), 200));
    }
  }
}
