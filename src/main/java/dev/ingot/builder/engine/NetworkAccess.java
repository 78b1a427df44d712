package dev.ingot.builder.engine;

import dev.ingot.builder.BuildJob;
import dev.ingot.http.Proxies;
import dev.ingot.system.Environment;
import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import dev.ingot.trust.CaCertificate;
import dev.ingot.trust.CertificateFile;
import dev.ingot.trust.JavaTrustStore;
import dev.ingot.trust.TrustStoreLayout;
import dev.ingot.trust.TrustVariables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The proxies and roots with which steps reach the network. They travel as secrets, so they are in
 * no layer, no history, no argument and no cache key.
 */
public final class NetworkAccess {
  static final String PREFIX = "dev.ingot.";
  private static final String SCRIPT = PREFIX + "access";

  private NetworkAccess() {}

  /** None, if the network needs nothing special. */
  static List<Secret> secrets(BuildJob job) {
    Environment environment = job.invocation().environment();
    Set<CaCertificate> roots = new LinkedHashSet<>();
    job.plan().finish().roots().forEach(root -> roots.add(root.value()));
    job.options().extraRoots().forEach(root -> roots.add(new CaCertificate(root)));
    environment
        .get("SSL_CERT_FILE")
        .flatMap(
            file ->
                job.attempt(
                    "SSL_CERT_FILE", () -> Optional.of(CertificateFile.read(Path.of(file), file))))
        .ifPresent(found -> found.forEach(root -> roots.add(new CaCertificate(root))));

    Map<String, String> proxies = Proxies.from(environment).variables();
    Set<String> own = job.plan().foundation().buildEnv().keySet();
    proxies.keySet().removeIf(name -> own.stream().anyMatch(name::equalsIgnoreCase));
    if (roots.isEmpty() && proxies.isEmpty()) {
      return List.of();
    }

    StringBuilder script = new StringBuilder();
    proxies.forEach(
        (name, value) ->
            script.append("export ").append(name).append('=').append(Sh.quote(value)).append('\n'));
    script
        .append("variables=")
        .append(Sh.quote(String.join(" ", TrustVariables.NAMES)))
        .append('\n');
    script
        .append("bundles=")
        .append(
            Sh.quote(TrustStoreLayout.RED_HAT.bundle() + " " + TrustStoreLayout.DEBIAN.bundle()))
        .append('\n');
    script.append(Resources.text(NetworkAccess.class, "access.sh"));
    List<Secret> secrets = new ArrayList<>(List.of(Secret.of(SCRIPT, script.toString())));
    if (!roots.isEmpty()) {
      secrets.add(Secret.of(PREFIX + "roots", pem(roots)));
      secrets.add(Secret.of(PREFIX + "public-roots", pem(JavaTrustStore.own())));
    }
    return secrets;
  }

  /** The option of RUN for a secret. Ingot's own go under /dev, where no mount point stays. */
  public static String mount(String id) {
    return "--mount=type=secret,id=" + id + (id.startsWith(PREFIX) ? ",target=/dev/" + id : "");
  }

  /** What to put before a step's command. */
  public static List<String> wrapper(List<String> secrets) {
    return secrets.contains(SCRIPT) ? List.of("/bin/sh", "/dev/" + SCRIPT) : List.of();
  }

  private static String pem(Collection<CaCertificate> roots) {
    return roots.stream().map(CaCertificate::pem).collect(Collectors.joining());
  }
}
