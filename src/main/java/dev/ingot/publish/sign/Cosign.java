package dev.ingot.publish.sign;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.check.Output;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.store.Artifact;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Processes;
import dev.ingot.system.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Signs and verifies with one key, through cosign and without a transparency log.
 *
 * <p>cosign only works on local files. Ingot's own client stores the signatures, so they also work
 * in OCI layouts, and use the same logins, CA certificates and retries as everything else.
 */
public final class Cosign {

  public static final String BUNDLE = "application/vnd.dev.sigstore.bundle.v0.3+json";

  /** What {@code cosign sign} attests, and {@code cosign verify} looks for. */
  private static final String IMAGE_PREDICATE = "https://sigstore.dev/cosign/sign/v1";

  private static final Pattern KEY_URI = Pattern.compile("(?:[a-z0-9-]+://|pkcs11:)\\S+");
  private static final Pattern BAD_SIGNATURE =
      Pattern.compile("failed to verify signature|invalid signature");
  private static final String PASSWORD = "COSIGN_PASSWORD";

  private final Invocation invocation;
  private final String option;
  private final String key;
  private String keyId = "";

  private Cosign(Invocation invocation, String option, String key) {
    this.invocation = invocation;
    this.option = option;
    this.key = key;
    if (key.contains("-----BEGIN") || key.contains("\n")) {
      throw Failure.input(
          option
              + " takes a file or a URI, never the key itself. For a key in a variable, write env://NAME");
    }
    if (!KEY_URI.matcher(key).matches() && !Files.isRegularFile(Path.of(key))) {
      throw Failure.input(
          "%s: %s is neither a file nor a URI such as env://NAME"
              .formatted(option, Text.shorten(key, 200)));
    }
    if (invocation.environment().which("cosign").isEmpty()) {
      throw Failure.environment(option + " needs cosign 3 or later, which is not on PATH");
    }
  }

  /** Tests the key immediately, so that a bad one fails before a long run or copy. */
  public static Cosign signingWith(String key, Invocation invocation) {
    Cosign cosign = new Cosign(invocation, "--sign", key);
    byte[] bundle = cosign.sign("a test of the key".getBytes(UTF_8));
    cosign.keyId = parse(bundle).at("/verificationMaterial/publicKey/hint").asText();
    return cosign;
  }

  public static Cosign verifyingWith(String key, Invocation invocation) {
    return new Cosign(invocation, "--results-key", key);
  }

  /** A Sigstore bundle for a file. */
  public byte[] sign(byte[] content) {
    return bundle(content, List.of("sign-blob"));
  }

  /** The signature alone, in Base64. */
  String bareSignature(byte[] content) {
    return parse(sign(content)).at("/messageSignature/signature").asText();
  }

  /** A digest of the signing key's public half. */
  String keyId() {
    return keyId;
  }

  /** An image's signature, in the form that {@code cosign sign} gives it. */
  public Artifact signImage(Manifest manifest) {
    byte[] bundle =
        bundle(
            manifest.bytes(), List.of("attest-blob", "--predicate=-", "--type=" + IMAGE_PREDICATE));
    return new Artifact(
        BUNDLE,
        Map.of(
            "dev.sigstore.bundle.content",
            "dsse-envelope",
            "dev.sigstore.bundle.predicateType",
            IMAGE_PREDICATE),
        List.of(new Artifact.Part("signature.sigstore.json", BUNDLE, bundle)));
  }

  /** Whether the key signed exactly this content. A key that cannot be used is a failure. */
  public boolean verifies(byte[] content, byte[] bundle) {
    if (!isBundle(bundle)) {
      return false;
    }
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory()) {
      Path signature = Files.write(scratch.value().resolve("bundle"), bundle);
      Path file = Files.write(scratch.value().resolve("content"), content);
      Command command =
          Command.of("cosign", "verify-blob", "--key=" + key, "--insecure-ignore-tlog")
              .with("--bundle=" + signature, file.toString());
      Processes.Result result = invocation.processes().run(command);
      if (!result.succeeded() && result.stderr().contains("loading public key")) {
        throw unusable(result, "This option takes the public key");
      }
      if (!result.succeeded() && !BAD_SIGNATURE.matcher(result.stderr()).find()) {
        throw Failure.environment(
            "%s: cosign cannot check a signature: %s\nBefore version 3.0.4, cosign needs the internet even with a key."
                .formatted(option, reason(result)));
      }
      return result.succeeded();
    } catch (IOException e) {
      throw Failure.io("pass a signature to cosign", e);
    }
  }

  /** Whether the bundle is invalid or the content has changed since signing. This needs no key. */
  public static boolean contradicts(byte[] bundle, byte[] content) {
    JsonNode digest = parse(bundle).at("/messageSignature/messageDigest");
    String actual =
        Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Digest.of(content).hex()));
    return !isBundle(bundle)
        || (digest.path("algorithm").asText().equals("SHA2_256")
            && !digest.path("digest").asText().equals(actual));
  }

  private byte[] bundle(byte[] content, List<String> verb) {
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory()) {
      Path signature = scratch.value().resolve("bundle");
      Path file = Files.write(scratch.value().resolve("content"), content);
      Command command =
          Command.of("cosign")
              .with(verb)
              .with("--yes", "--key=" + key, "--use-signing-config=false", "--tlog-upload=false")
              .with("--bundle=" + signature, file.toString())
              // If the variable is unset, cosign prompts for a password, but it has no terminal.
              .withVariables(Map.of(PASSWORD, invocation.environment().get(PASSWORD).orElse("")))
              .withInput(() -> new ByteArrayInputStream("{}".getBytes(UTF_8)));
      Processes.Result result = invocation.processes().run(command);
      if (!result.succeeded() && !result.stderr().contains("unknown flag")) {
        throw unusable(
            result, "This option takes the private key, and reads its password from " + PASSWORD);
      }
      byte[] bundle = result.succeeded() ? Files.readAllBytes(signature) : new byte[0];
      if (!isBundle(bundle)) {
        throw Failure.environment(
            option + " needs cosign 3 or later, and the one on PATH is older");
      }
      return bundle;
    } catch (IOException e) {
      throw Failure.io("get a signature from cosign", e);
    }
  }

  /** A remote key service may just be down, but a bad file or variable is the user's error. */
  private Failure unusable(Processes.Result result, String advice) {
    boolean remote = KEY_URI.matcher(key).matches() && !key.startsWith("env://");
    return new Failure(
        remote ? FailureKind.ENVIRONMENT : FailureKind.INPUT,
        "%s: cosign cannot use the key: %s\n%s.".formatted(option, reason(result), advice),
        null);
  }

  private static String reason(Processes.Result result) {
    String line = new Output(result.exitCode(), "", result.stderr()).errorLine();
    return Text.shorten(line.replace("error during command execution: ", ""), 400);
  }

  private static boolean isBundle(byte[] bundle) {
    return parse(bundle)
        .path("mediaType")
        .asText()
        .startsWith("application/vnd.dev.sigstore.bundle");
  }

  private static JsonNode parse(byte[] bundle) {
    try {
      return Json.MAPPER.readTree(bundle);
    } catch (IOException e) {
      return Json.MAPPER.missingNode();
    }
  }
}
