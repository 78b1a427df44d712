package dev.ingot.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ingot.system.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/** The client certificates for one server: each {@code NAME.cert} with its {@code NAME.key}. */
final class ClientCertificates {

  private ClientCertificates() {}

  static KeyManager[] in(CertsDirectories directories) {
    List<Path> certificates = directories.files(".cert");
    if (certificates.isEmpty()) {
      return new KeyManager[0];
    }
    try {
      char[] noPassword = {};
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      for (Path file : certificates) {
        Path keyFile = Path.of(file.toString().replaceFirst("cert$", "key"));
        if (Files.exists(keyFile) && !Files.isReadable(keyFile)) {
          continue; // It is for the engine's daemon, and not for this user.
        }
        Certificate[] chain = TrustedRoots.read(file).toArray(Certificate[]::new);
        if (chain.length == 0) {
          throw Failure.environment(file + " contains no PEM certificate");
        }
        PrivateKey key =
            KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(KeyFile.pkcs8(keyFile)));
        store.setKeyEntry(file.toString(), key, noPassword, chain);
      }
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, noPassword);
      return factory.getKeyManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw Failure.environment(
          "cannot use the client certificate in %s: %s".formatted(certificates, e.getMessage()));
    }
  }

  /** A class of its own, so that Bouncy Castle's signed jars are read only if there is a key. */
  private static final class KeyFile {

    static byte[] pkcs8(Path file) {
      try (PEMParser pem = new PEMParser(Files.newBufferedReader(file, ISO_8859_1))) {
        for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
          if (block instanceof PEMKeyPair pair) {
            return pair.getPrivateKeyInfo().getEncoded();
          }
          if (block instanceof PrivateKeyInfo key) {
            return key.getEncoded();
          }
        }
      } catch (IOException e) {
        throw Failure.io("read the client certificate's key " + file, e);
      }
      throw Failure.environment(file + " contains no PEM private key without a password");
    }
  }
}
