package dev.ingot.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ingot.system.Failure;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.jspecify.annotations.Nullable;

/** The client certificates for one server: each {@code NAME.cert} with its {@code NAME.key}. */
final class ClientCertificates implements X509KeyManager {
  private final X509KeyManager keys;
  private volatile boolean requested;
  private volatile boolean accepted;

  /** The connection broke after a request for a certificate, and before any response. */
  static final class PerhapsRejected extends IOException {
    private static final long serialVersionUID = 1;

    private PerhapsRejected(IOException cause) {
      super(Failure.reason(cause), cause);
    }
  }

  ClientCertificates(CertsDirectories directories) {
    this.keys = load(directories.files(".cert"));
  }

  /** To be called when the server has responded. */
  void markAccepted() {
    accepted = true;
  }

  /**
   * In TLS 1.3 a server rejects a client only after the client's handshake has ended. Its alert is
   * then often lost, as it closes the connection while the request is being sent.
   */
  IOException explain(IOException error) {
    boolean closed = error instanceof SocketException || error instanceof NoHttpResponseException;
    return closed && requested && !accepted ? new PerhapsRejected(error) : error;
  }

  @Override
  public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
    requested = true;
    return keys.chooseClientAlias(types, issuers, socket);
  }

  @Override
  public String[] getClientAliases(String type, Principal[] issuers) {
    return keys.getClientAliases(type, issuers);
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return keys.getCertificateChain(alias);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return keys.getPrivateKey(alias);
  }

  @Override
  public String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
    throw new UnsupportedOperationException("Ingot is never a server");
  }

  @Override
  public String[] getServerAliases(String type, Principal[] issuers) {
    throw new UnsupportedOperationException("Ingot is never a server");
  }

  private static X509KeyManager load(List<Path> certificates) {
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
      return (X509KeyManager) factory.getKeyManagers()[0];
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
