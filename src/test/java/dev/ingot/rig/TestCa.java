package dev.ingot.rig;

import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A throw-away root and its server certificates, fit for strict verifiers. All files are PEM. */
public final class TestCa {
  private static final List<String> EC_KEY =
      List.of("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256");

  private final Path directory;
  private final Pair root;

  /** A certificate and its unencrypted PKCS#8 key. */
  public record Pair(Path certificate, Path key) {}

  /** Keeps its files in {@code directory}, which the test removes. */
  public TestCa(Path directory) {
    this(directory, "Ingot Test Root");
  }

  public TestCa(Path directory, String commonName) {
    Tools.require("openssl");
    this.directory = directory;
    this.root =
        issue(
            commonName,
            "-addext",
            "basicConstraints=critical,CA:TRUE",
            "-addext",
            "keyUsage=critical,keyCertSign,cRLSign");
  }

  public Path rootFile() {
    return root.certificate();
  }

  public Path rootKeyFile() {
    return root.key();
  }

  public X509Certificate root() {
    try (InputStream pem = Files.newInputStream(rootFile())) {
      return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem);
    } catch (IOException | CertificateException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A certificate for these host names and IPv4 addresses. */
  public Pair server(String... names) {
    String alternatives =
        Arrays.stream(names)
            .map(name -> (name.matches("[\\d.]+") ? "IP:" : "DNS:") + name)
            .collect(Collectors.joining(","));
    return signed(
        names[0], EC_KEY, "extendedKeyUsage=serverAuth", "subjectAltName=" + alternatives);
  }

  /** A client's certificate. {@code algorithm} is as for {@code openssl req -newkey}. */
  public Pair client(String algorithm) {
    List<String> key = algorithm.equals("ec") ? EC_KEY : List.of("-newkey", algorithm);
    return signed("client", key, "extendedKeyUsage=clientAuth");
  }

  private Pair signed(String commonName, List<String> key, String... extensions) {
    List<String> options =
        new ArrayList<>(
            List.of("-CA", root.certificate().toString(), "-CAkey", root.key().toString()));
    Stream.concat(
            Stream.of("basicConstraints=critical,CA:FALSE", "keyUsage=critical,digitalSignature"),
            Stream.of(extensions))
        .forEach(extension -> options.addAll(List.of("-addext", extension)));
    return issue(commonName, key, options.toArray(String[]::new));
  }

  private Pair issue(String commonName, String... options) {
    return issue(commonName, EC_KEY, options);
  }

  private Pair issue(String commonName, List<String> key, String... options) {
    try (Invocation run =
        Invocation.start(new Environment(System.getenv()), new RecordingProgress())) {
      Path own = Files.createTempDirectory(Files.createDirectories(directory), "certificate");
      Pair pair = new Pair(own.resolve("certificate.crt"), own.resolve("key.pem"));
      Command request =
          Command.of("openssl", "req", "-x509", "-days", "365", "-nodes")
              .with(key)
              .with("-subj", "/CN=" + commonName)
              .with("-keyout", pair.key().toString(), "-out", pair.certificate().toString())
              .with(options);
      run.processes().run(request).orFail("make a certificate");
      return pair;
    } catch (IOException e) {
      throw Failure.io("write to " + directory, e);
    }
  }
}
