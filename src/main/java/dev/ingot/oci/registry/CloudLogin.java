package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.cloud.tools.jib.api.CredentialRetriever;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;
import com.google.cloud.tools.jib.registry.credentials.CredentialRetrievalException;
import dev.ingot.oci.Documents;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Processes;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Gets a login for Amazon ECR or a Google registry from the machine's cloud identity, with Jib.
 *
 * <p>Jib runs in a child JVM. Its look-ups cannot be timed out or interrupted, start helper
 * programs, and log text that may contain a secret. A child can be stopped with all that it
 * started, and its log discarded.
 */
final class CloudLogin {
  static final Duration TIME_LIMIT = Duration.ofSeconds(20);

  /** Jib tests only a suffix, and would give a Google token to evilgcr.io. */
  private static final Pattern HOSTS =
      Pattern.compile(
          "\\d{12}\\.dkr\\.ecr(-fips)?\\.[a-z]{2}(-[a-z]+)+-\\d+\\.amazonaws\\.com"
              + "|([a-z0-9-]+\\.)?gcr\\.io"
              + "|[a-z0-9-]+-docker\\.pkg\\.dev");

  private CloudLogin() {}

  /** Empty for other registries. A failed look-up is only a warning, as the refusal follows. */
  static Optional<Credential> find(Invocation invocation, String registry, Duration limit) {
    if (!HOSTS.matcher(registry).matches()) {
      return Optional.empty();
    }
    Command child =
        Command.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Duser.home=" + invocation.environment().userHome(),
            "-cp",
            System.getProperty("java.class.path"),
            CloudLogin.class.getName(),
            registry);
    try {
      Processes.Result result = invocation.processes().run(child.withTimeout(limit));
      if (!result.succeeded()) {
        throw Failure.environment("the look-up exited with status " + result.exitCode());
      }
      return Documents.parse(
          result.stdout().getBytes(UTF_8),
          "the result of the look-up",
          json -> Optional.of(json).filter(it -> it.has("secret")).map(CloudLogin::credentialIn));
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      invocation
          .progress()
          .warn("cannot get a cloud login for " + registry + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  /** The child JVM. Its standard output is a pipe to {@link #find}, never the user's terminal. */
  public static void main(String[] arguments) throws CredentialRetrievalException, IOException {
    CredentialRetrieverFactory jib =
        CredentialRetrieverFactory.forImage(
            ImageReference.of(arguments[0], "unused", null), event -> {});
    ObjectNode result = Json.MAPPER.createObjectNode();
    if (!retrieve(jib.wellKnownCredentialHelpers(), "the cloud's credential helper", result)) {
      retrieve(
          jib.googleApplicationDefaultCredentials(),
          "Google's Application Default Credentials",
          result);
    }
    try (OutputStream pipe = new FileOutputStream(FileDescriptor.out)) {
      pipe.write(Documents.write(result));
    }
  }

  private static boolean retrieve(CredentialRetriever retriever, String source, ObjectNode result)
      throws CredentialRetrievalException {
    retriever
        .retrieve()
        .ifPresent(
            login ->
                result
                    .put("user", login.getUsername())
                    .put("secret", login.getPassword())
                    .put("source", source));
    return !result.isEmpty();
  }

  private static Credential credentialIn(JsonNode json) {
    return new Credential(
        Documents.text(json, "user"),
        Documents.text(json, "secret"),
        Documents.text(json, "source"),
        true);
  }
}
