package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.oci.Documents;
import dev.ingot.oci.RegistryReference;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Processes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds logins where Podman and Docker keep them.
 *
 * <p>Jib's retrievers are not used for these files: they ignore Podman's logins for one namespace
 * of a registry, and start helpers with no time limit or clean-up.
 */
final class Keychain {
  private static final String DOCKER_HUB_KEY = "https://index.docker.io/v1/";

  private final Invocation invocation;

  Keychain(Invocation invocation) {
    this.invocation = invocation;
  }

  /** In the order in which they are searched. */
  List<Path> files() {
    Environment environment = invocation.environment();
    Path home = environment.userHome();
    Path docker = environment.get("DOCKER_CONFIG").map(Path::of).orElse(home.resolve(".docker"));
    Optional<Path> runtime =
        environment
            .get("XDG_RUNTIME_DIR")
            .map(directory -> Path.of(directory, "containers/auth.json"))
            .or(Keychain::podmanFileWithNoSession);
    return Stream.of(
            environment.get("REGISTRY_AUTH_FILE").map(Path::of),
            runtime,
            Optional.of(environment.configDirectory().resolve("containers/auth.json")),
            Optional.of(docker.resolve("config.json")))
        .flatMap(Optional::stream)
        .distinct()
        .toList();
  }

  /** A broken file or helper is only a warning, as a public image needs neither. */
  Optional<Credential> find(RegistryReference repository) {
    for (Path file : files()) {
      try {
        Optional<Credential> found = read(file).flatMap(json -> search(json, file, repository));
        if (found.isPresent()) {
          return found;
        }
      } catch (Failure e) {
        invocation.cleanup().throwIfStopping();
        invocation.progress().warn(e.getMessage());
      }
    }
    return Optional.empty();
  }

  private Optional<Credential> search(JsonNode json, Path file, RegistryReference repository) {
    String helper =
        entryFor(json.path("credHelpers"), repository)
            .map(JsonNode::asText)
            .orElse(Documents.text(json, "credsStore"));
    Optional<Credential> inline =
        entryFor(json.path("auths"), repository).flatMap(entry -> decode(entry, file));
    try {
      return helper.isEmpty()
          ? inline
          : runHelper(helper, file, repository.registry()).or(() -> inline);
    } catch (Failure e) {
      return Optional.of(inline.orElseThrow(() -> e));
    }
  }

  /** The entry whose key covers the most of the repository's name. */
  private static Optional<JsonNode> entryFor(JsonNode entries, RegistryReference repository) {
    return entries.properties().stream()
        .filter(entry -> (repository.name() + "/").startsWith(scopeOf(entry.getKey()) + "/"))
        .max(Comparator.comparing(entry -> scopeOf(entry.getKey()).length()))
        .map(Map.Entry::getValue);
  }

  /** Docker's keys may be URLs, whose path means nothing. Podman's path names a namespace. */
  private static String scopeOf(String key) {
    String[] parts = key.replaceFirst("^https?://", "").replaceFirst("/$", "").split("/", 2);
    String registry = RegistryReference.canonical(parts[0]);
    return parts.length == 1 || key.contains("://") ? registry : registry + "/" + parts[1];
  }

  private static Optional<Credential> decode(JsonNode entry, Path file) {
    String token = Documents.text(entry, "identitytoken");
    if (!token.isEmpty()) {
      return credential(Credential.TOKEN_USER, token, file.toString());
    }
    String auth = Documents.text(entry, "auth");
    if (auth.isEmpty()) {
      return credential(
          Documents.text(entry, "username"), Documents.text(entry, "password"), file.toString());
    }
    try {
      // `echo USER:PASSWORD | base64` wraps its lines and encodes a line feed.
      String login = new String(Base64.getMimeDecoder().decode(auth), UTF_8);
      String[] parts = login.replaceFirst("\\R\\z", "").split(":", 2);
      if (parts.length == 2) {
        return credential(parts[0], parts[1], file.toString());
      }
    } catch (IllegalArgumentException e) {
      // Reported below, without the content.
    }
    throw Failure.environment(
        "cannot read %s: \"auth\" is not USER:PASSWORD in base64".formatted(file));
  }

  private Optional<Credential> runHelper(String helper, Path file, String registry) {
    String program = "docker-credential-" + helper;
    String source = "%s (named in %s)".formatted(program, file);
    String server = registry.equals(RegistryReference.DOCKER_HUB) ? DOCKER_HUB_KEY : registry;
    Processes.Result answer =
        invocation
            .processes()
            .run(
                Command.of(program, "get")
                    .withInput(() -> new ByteArrayInputStream(server.getBytes(UTF_8))));
    if (!answer.succeeded()) {
      if ((answer.stdout() + answer.stderr()).contains("credentials not found")) {
        return Optional.empty();
      }
      // Helpers print errors on standard output, where the secret may already have been printed.
      String error = answer.stdout().contains("{") ? "" : answer.stdout();
      throw Failure.environment(
          "%s exited with status %d: %s"
              .formatted(source, answer.exitCode(), Documents.printable(error + answer.stderr())));
    }
    return Documents.parse(
        answer.stdout().getBytes(UTF_8),
        "the answer of " + source,
        json ->
            credential(Documents.text(json, "Username"), Documents.text(json, "Secret"), source));
  }

  private static Optional<Credential> credential(String user, String secret, String source) {
    return user.isEmpty() && secret.isEmpty()
        ? Optional.empty()
        : Optional.of(new Credential(user, secret, source, false));
  }

  private static Optional<JsonNode> read(Path file) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try (InputStream stream = Files.newInputStream(file)) {
      String what = file.toString();
      return Optional.of(Documents.parse(Documents.read(stream, what), what, json -> json));
    } catch (IOException e) {
      throw Failure.io("read " + file, e);
    }
  }

  /** Where {@code podman login} writes under sudo and in most CI jobs. */
  private static Optional<Path> podmanFileWithNoSession() {
    try {
      Object uid = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
      return Optional.of(Path.of("/run/containers/" + uid + "/auth.json"));
    } catch (IOException | UnsupportedOperationException e) {
      return Optional.empty(); // Not Linux.
    }
  }
}
