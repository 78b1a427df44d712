package dev.ingot.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** A distribution's {@code cacerts}, the file of root certificates that its Java trusts. */
public final class JavaTrustStore {
  private static final String PASSWORD = "changeit";
  private static final int MAGIC = 0xfeedfeed;
  private static final int VERSION = 2;
  private static final int TRUSTED_CERTIFICATE = 2;

  private JavaTrustStore() {}

  /**
   * The store with more certificates. Empty if it is damaged, has keys, or has a custom password.
   */
  public static Optional<byte[]> withCertificates(byte[] cacerts, List<CaCertificate> added) {
    try {
      KeyStore store = KeyStore.getInstance("JKS"); // It reads PKCS#12 too.
      store.load(new ByteArrayInputStream(cacerts), PASSWORD.toCharArray());
      SortedMap<String, CaCertificate> roots = new TreeMap<>();
      for (String alias : Collections.list(store.aliases())) {
        if (store.isKeyEntry(alias)
            || !(store.getCertificate(alias) instanceof X509Certificate certificate)) {
          return Optional.empty();
        }
        roots.put(alias, new CaCertificate(certificate));
      }
      added.stream()
          .filter(root -> !roots.containsValue(root))
          .forEach(root -> roots.put(root.fileName(), root));
      return Optional.of(write(roots));
    } catch (GeneralSecurityException | IOException e) {
      return Optional.empty();
    }
  }

  /** The root certificates of the Java that runs Ingot. */
  public static List<CaCertificate> defaultCertificates() {
    try {
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init((KeyStore) null);
      X509TrustManager manager = (X509TrustManager) factory.getTrustManagers()[0];
      return Stream.of(manager.getAcceptedIssuers()).map(CaCertificate::new).toList();
    } catch (GeneralSecurityException e) {
      throw Failure.environment("cannot load Java's trusted certificates: " + e.getMessage());
    }
  }

  /** Writes JKS. Java's own writer timestamps each entry, so builds would not be reproducible. */
  private static byte[] write(SortedMap<String, CaCertificate> roots)
      throws GeneralSecurityException, IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(MAGIC);
    out.writeInt(VERSION);
    out.writeInt(roots.size());
    for (Map.Entry<String, CaCertificate> entry : roots.entrySet()) {
      byte[] der = entry.getValue().der();
      out.writeInt(TRUSTED_CERTIFICATE);
      out.writeUTF(entry.getKey());
      out.writeLong(0);
      out.writeUTF("X.509");
      out.writeInt(der.length);
      out.write(der);
    }
    MessageDigest checksum = MessageDigest.getInstance("SHA-1");
    checksum.update(PASSWORD.getBytes(StandardCharsets.UTF_16BE));
    checksum.update("Mighty Aphrodite".getBytes(UTF_8)); // The format's fixed salt.
    out.write(checksum.digest(bytes.toByteArray()));
    return bytes.toByteArray();
  }
}
