package dev.ingot.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The CA certificates trusted for one server: Java's, the system's, {@code SSL_CERT_FILE}, the
 * command line's and the engines' {@code certs.d}. They are loaded when a server first presents a
 * certificate.
 */
final class TrustedRoots implements X509TrustManager {
  private static final List<String> SYSTEM_BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem",
          "/etc/ssl/cert.pem");
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private final Environment environment;
  private final List<X509Certificate> extraRoots;
  private final CertsDirectories directories;
  private @Nullable X509TrustManager loaded;

  TrustedRoots(
      Environment environment, List<X509Certificate> extraRoots, CertsDirectories directories) {
    this.environment = environment;
    this.extraRoots = extraRoots;
    this.directories = directories;
  }

  SSLContext context(KeyManager clientCertificates) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {clientCertificates}, new TrustManager[] {this}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw Failure.environment("cannot set up TLS: " + e.getMessage());
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    manager().checkServerTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("Ingot is never a server");
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return manager().getAcceptedIssuers();
  }

  private synchronized X509TrustManager manager() {
    try {
      if (loaded == null) {
        List<Certificate> roots = new ArrayList<>(extraRoots);
        roots.addAll(List.of(managerOf(null).getAcceptedIssuers()));
        files().forEach(file -> roots.addAll(read(file)));
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (int i = 0; i < roots.size(); i++) {
          store.setCertificateEntry("root-" + i, roots.get(i));
        }
        loaded = managerOf(store);
      }
      return loaded;
    } catch (GeneralSecurityException | IOException e) {
      throw Failure.environment("cannot load the trusted certificates: " + e.getMessage());
    }
  }

  private Stream<Path> files() {
    Stream<Path> engines = directories.files(".crt").stream();
    Stream<Path> system = SYSTEM_BUNDLES.stream().map(Path::of).filter(Files::exists).limit(1);
    Stream<Path> named = environment.get("SSL_CERT_FILE").map(Path::of).stream();
    return Stream.of(system, named, engines).flatMap(files -> files).filter(Files::isReadable);
  }

  /** The certificates in a PEM file. */
  static List<Certificate> read(Path file) {
    try {
      return PEM.matcher(Files.readString(file, ISO_8859_1))
          .results()
          .flatMap(block -> parse(block.group()))
          .toList();
    } catch (IOException e) {
      throw Failure.io("read the certificates in " + file, e);
    }
  }

  private static Stream<Certificate> parse(String pem) {
    try {
      return Stream.of(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(pem.getBytes(ISO_8859_1))));
    } catch (CertificateException e) {
      return Stream.empty(); // Skip an unreadable certificate, but keep the rest of the bundle.
    }
  }

  private static X509TrustManager managerOf(@Nullable KeyStore roots)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(roots);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
