package dev.ingot.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ingot.system.Failure;
import dev.ingot.yaml.TextFile;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the certificates in a file: PEM, DER or PKCS#7, one or many. Damaged files are rejected,
 * because update-ca-certificates accepts them silently and then nothing is trusted.
 *
 * <p>The JDK parses the certificates. This class only finds the PEM blocks, because library readers
 * reject or skip common results of copy and paste, such as indented or joined lines.
 */
public final class CertificateFile {
  private static final int MAX_MEGABYTES = 4;
  private static final byte DER_SEQUENCE = 0x30;
  private static final Pattern BOUNDARY =
      Pattern.compile("-----(BEGIN|END) ([A-Z0-9 #]{1,40})(-----)?");
  private static final Pattern CERTIFICATES =
      Pattern.compile("(X509 |TRUSTED )?CERTIFICATE|PKCS7|PKCS #7 SIGNED DATA|CMS");

  /** Keys and PKCS#12 files start with a one-byte version, and encrypted keys with a PBE scheme. */
  private static final Pattern DER_KEY =
      Pattern.compile(
          "(?s)\\x30(?:[\\x00-\\x80]|\\x81.|\\x82..)"
              + "(?:\\x02\\x01[\\x00\\x01\\x03]|\\x30.\\x06.\\x2a\\x86\\x48\\x86\\xf7\\x0d\\x01[\\x05\\x0c])");

  private CertificateFile() {}

  /** Never returns an empty list. {@code name} is the file's name in messages. */
  public static List<X509Certificate> read(Path file, String name) {
    byte[] bytes = TextFile.bytes(file, name, MAX_MEGABYTES);
    try {
      return parse(bytes);
    } catch (Failure e) {
      throw Failure.input(name + " " + e.getMessage());
    }
  }

  /** Reads a system's bundle, which must be PEM. A failure's message omits the file name. */
  public static List<X509Certificate> parseBundle(String text) {
    return parse(text.getBytes(ISO_8859_1));
  }

  static List<X509Certificate> parse(byte[] bytes) {
    // PEM is ASCII, so without its zero bytes it reads the same in every Unicode encoding.
    String text = new String(bytes, ISO_8859_1).replace("\0", "");
    if (text.contains("PRIVATE KEY-")
        || DER_KEY.matcher(new String(bytes, ISO_8859_1)).lookingAt()) {
      throw containsKey();
    }
    List<X509Certificate> found;
    if (text.contains("-----BEGIN") || text.contains("-----END")) {
      found = fromPem(text);
    } else if (bytes.length > 1 && bytes[0] == DER_SEQUENCE && bytes[1] < 0) {
      found = fromDer(bytes);
    } else {
      found = List.of();
    }
    if (found.isEmpty()) {
      throw Failure.input("contains no certificate. Expected PEM, DER or PKCS#7");
    }
    return found.stream().distinct().toList();
  }

  private static List<X509Certificate> fromPem(String text) {
    List<X509Certificate> found = new ArrayList<>();
    Matcher boundary = BOUNDARY.matcher(text);
    int end = 0;
    while (boundary.find()) {
      String label = boundary.group(2);
      int start = boundary.end();
      if (!boundary.group(1).equals("BEGIN")
          || !boundary.find()
          || !boundary.group(1).equals("END")
          || !boundary.group(2).equals(label)) {
        throw truncated();
      }
      end = boundary.end();
      if (CERTIFICATES.matcher(label).matches()) {
        byte[] der = base64(text.substring(start, boundary.start()));
        // A trusted certificate is followed by OpenSSL's own settings.
        found.addAll(label.startsWith("TRUSTED") ? List.of(first(der)) : fromDer(der));
      }
    }
    if (text.indexOf("-----B", end) >= 0) {
      throw truncated();
    }
    return found;
  }

  private static byte[] base64(String body) {
    try {
      return Base64.getDecoder().decode(body.replaceAll("[\\s\\xa0\\xc2]", ""));
    } catch (IllegalArgumentException e) {
      throw truncated();
    }
  }

  private static List<X509Certificate> fromDer(byte[] der) {
    try {
      ByteArrayInputStream stream = new ByteArrayInputStream(der);
      Collection<? extends Certificate> all = factory().generateCertificates(stream);
      if (all.isEmpty()) {
        throw truncated();
      }
      return all.stream().map(X509Certificate.class::cast).toList();
    } catch (CertificateException e) {
      throw DER_KEY.matcher(new String(der, ISO_8859_1)).find() ? containsKey() : truncated();
    }
  }

  private static X509Certificate first(byte[] der) {
    try {
      return (X509Certificate) factory().generateCertificate(new ByteArrayInputStream(der));
    } catch (CertificateException e) {
      throw truncated();
    }
  }

  private static CertificateFactory factory() throws CertificateException {
    return CertificateFactory.getInstance("X.509");
  }

  private static Failure containsKey() {
    return Failure.input(
        "contains a private key, which must never go into an image. Export only the certificate");
  }

  private static Failure truncated() {
    return Failure.input(
        "is truncated or damaged: a certificate in it is incomplete. Export it again");
  }
}
