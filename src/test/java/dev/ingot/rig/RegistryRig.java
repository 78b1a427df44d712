package dev.ingot.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real registry (distribution) on a free loopback port. Closing it removes all that it holds. */
public final class RegistryRig implements AutoCloseable {
  public static final String USER = "tester";
  public static final String PASSWORD = "s3cret:of the rig";

  /** The password in bcrypt, the only form that the registry reads. */
  private static final String PASSWORD_HASH =
      "$2y$04$kFfsGsI2bM7m10.kw3/EuOOFRCDntSYF.lmtSwiau2NYkMi0b/MiW";

  private static final Pattern LISTENING = Pattern.compile("listening on (127\\.0\\.0\\.1:\\d+)");
  private static final Duration START_LIMIT = Duration.ofSeconds(60);

  private final Invocation invocation;
  private final Path directory;
  private final TestCa ca;
  private final String address;

  private RegistryRig(boolean secured, boolean wantsCertificate) {
    Tools.require("docker-registry");
    // The registry takes any REGISTRY_* variable for a setting, REGISTRY_AUTH_FILE included.
    Environment environment = new Environment(Map.of("PATH", System.getenv("PATH")));
    invocation = Invocation.start(environment, new RecordingProgress());
    try {
      directory = invocation.scratchDirectory().value();
      ca = secured ? new TestCa(directory.resolve("ca")) : null;
      Path config =
          write("registry.yml", settings() + (secured ? securitySettings(wantsCertificate) : ""));
      address =
          awaitAddress(
              invocation
                  .processes()
                  .start(Command.of("docker-registry", "serve", config.toString())));
      String login = Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(UTF_8));
      write(
          "docker/config.json",
          "{\"auths\": {\"%s\": {\"auth\": \"%s\"}}}".formatted(address, login));
    } catch (RuntimeException e) {
      invocation.close();
      throw e;
    }
  }

  /** Plain HTTP, open to all. */
  public static RegistryRig plain() {
    return new RegistryRig(false, false);
  }

  /** Behind TLS from a root of its own, and a password. */
  public static RegistryRig secured() {
    return new RegistryRig(true, false);
  }

  /** Like {@link #secured}, and a client must also show a certificate from that root. */
  public static RegistryRig wantingCertificates() {
    return new RegistryRig(true, true);
  }

  /** {@code 127.0.0.1:PORT}. */
  public String address() {
    return address;
  }

  /** The root of a secured registry, whose certificate also names {@code registry.test}. */
  public TestCa ca() {
    return ca;
  }

  public Path caFile() {
    return ca.rootFile();
  }

  /** For {@code DOCKER_CONFIG}: a directory that holds {@link #authFile}. */
  public Path dockerConfigDirectory() {
    return directory.resolve("docker");
  }

  /** A {@code config.json} with the password. It also serves as {@code REGISTRY_AUTH_FILE}. */
  public Path authFile() {
    return dockerConfigDirectory().resolve("config.json");
  }

  @Override
  public void close() {
    invocation.close();
  }

  private String settings() {
    return """
    version: 0.1
    log: {level: info, accesslog: {disabled: true}}
    storage: {filesystem: {rootdirectory: "%s"}, delete: {enabled: true}}
    http:
      addr: 127.0.0.1:0
      secret: rig
    """
        .formatted(directory.resolve("storage"));
  }

  private String securitySettings(boolean wantsCertificate) {
    TestCa.Pair server = ca.server("127.0.0.1", "registry.test");
    return """
      tls: {certificate: "%s", key: "%s", clientcas: [%s]}
    auth: {htpasswd: {realm: rig, path: "%s"}}
    """
        .formatted(
            server.certificate(),
            server.key(),
            wantsCertificate ? ca.rootFile() : "",
            write("htpasswd", USER + ":" + PASSWORD_HASH));
  }

  private Path write(String name, String text) {
    Path file = directory.resolve(name);
    SafeFiles.write(invocation.cleanup(), file, out -> out.write(text.getBytes(UTF_8)));
    return file;
  }

  private static String awaitAddress(ChildProcess registry) {
    long start = System.nanoTime();
    while (registry.isAlive() && System.nanoTime() - start < START_LIMIT.toNanos()) {
      Matcher listening = LISTENING.matcher(registry.stderr());
      if (listening.find()) {
        return listening.group(1);
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    throw new IllegalStateException("the registry did not start: " + registry.stderr());
  }
}
