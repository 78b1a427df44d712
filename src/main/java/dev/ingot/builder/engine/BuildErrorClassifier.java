package dev.ingot.builder.engine;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises failures that the environment caused, rather than the profile, in a step's output. */
final class BuildErrorClassifier {
  private record Cause(Pattern pattern, String advice) {
    Cause(String advice, String... patterns) {
      this(Pattern.compile(String.join("|", patterns), Pattern.CASE_INSENSITIVE), advice);
    }
  }

  private static final List<Cause> KNOWN =
      List.of(
          new Cause(
              "The disk is full. Free some space in the engine's storage, and build again.",
              "No space left on device",
              "Disk quota exceeded",
              "You don't have enough free space",
              "more space needed on the"),
          new Cause(
              "The engine pulls the images in FROM itself, and does not use --ca or trust. Copy the registry's CA to /etc/containers/certs.d/HOST/ca.crt, or for Docker to /etc/docker/certs.d/HOST/ca.crt.",
              "(creating build container|initializing source docker://|failed to resolve source metadata|failed to create LLB definition).*x509: "),
          new Cause(
              "A server's certificate is not trusted. If a proxy intercepts TLS, give its root with --ca FILE, or under trust.certificates if the image needs it too. A Containerfile's RUN gets it from the secret ingot-ca-bundle.",
              "CERTIFICATE_VERIFY_FAILED",
              "certificate verification failed",
              "(Invalid|invalid peer )Certificate\\W+UnknownIssuer",
              "unable to get local issuer certificate",
              "self.signed.cert\\w*.in.(certificate )?chain",
              "Peer certificate cannot be authenticated",
              "The certificate of .* is not trusted",
              "PKIX path building failed",
              "certificate signed by unknown authority"),
          new Cause(
              "The proxy refused the login. Check USER:PASSWORD in HTTP_PROXY and HTTPS_PROXY.",
              "407 +Proxy Authentication Required",
              "(response|code|status) 407"),
          new Cause(
              "The network is at fault. Check the connection and any proxy, and build again.",
              "Temporary failure (resolving|in name resolution)",
              // Package managers also "resolve" dependencies, so this needs a host.
              "(Could not|Couldn't|Unable to) resolve (host|proxy|'[\\w.-]+')",
              "getaddrinfo (EAI_AGAIN|ENOTFOUND)",
              "UnknownHostException|Unknown host \\S",
              "Name or service not known",
              "(Could not|Couldn't|Failed to|Unable to) connect to \\S+",
              "Network is unreachable",
              "Failed to establish a new connection",
              "No route to host",
              "Connection (timed out|reset by peer)",
              "Timeout was reached",
              "Read timed out",
              "(429|50[234]) +(Too Many Requests|Bad Gateway|Service Unavailable|Gateway Time)",
              "(Status code|returned error): (429|50[234])"),
          new Cause(
              "The engine cannot get an image. Check its name, and the engine's login to the registry.",
              "(creating build container|failed to resolve source metadata for|pull access denied)",
              "initializing source docker://",
              "failed to (create LLB definition|load cache key): .*(not found|failed to do request)"),
          new Cause(
              "The engine is at fault. Run ingot doctor.",
              "error from \\S*(runc|crun) creating container",
              "(runc run failed|container_linux\\.go:\\d+):",
              "Cannot connect to the Docker daemon",
              "rpc error: code = (Unavailable|Internal desc = unexpected EOF)"),
          new Cause(
              "This machine cannot run the image's programs. Build on the image's own platform,"
                  + " or install qemu-user-static.",
              "exec (/usr/bin/env|user process caused|container process \\S+): exec format error"));

  private BuildErrorClassifier() {}

  /** The cause and what to do about it. */
  static Optional<String> find(String output) {
    return KNOWN.stream()
        .filter(cause -> cause.pattern().matcher(output).find())
        .map(Cause::advice)
        .findFirst();
  }
}
