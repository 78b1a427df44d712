package dev.ingot.trust;

import dev.ingot.oci.Digest;
import dev.ingot.system.Text;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;

/** A certificate that the image should trust. */
public record CaCertificate(X509Certificate certificate) {
  private static final Duration SOON = Duration.ofDays(30);
  private static final int KEY_CERT_SIGN = 5;
  private static final String BASIC_CONSTRAINTS = "2.5.29.19";
  private static final Base64.Encoder PEM_BASE64 = Base64.getMimeEncoder(64, new byte[] {'\n'});

  /** The SHA-256 that browsers and {@code openssl x509 -fingerprint -sha256} show. */
  public Digest fingerprint() {
    return Digest.of(der());
  }

  /** Its common name, or else its whole subject. */
  public String name() {
    String subject = certificate.getSubjectX500Principal().getName();
    try {
      return Text.oneLine(
          new LdapName(subject)
              .getRdns().stream()
                  .filter(rdn -> rdn.getType().equals("CN") && rdn.getValue() instanceof String)
                  .map(rdn -> rdn.getValue().toString())
                  .reduce((outer, inner) -> inner)
                  .orElse(subject));
    } catch (InvalidNameException e) {
      return Text.oneLine(subject);
    }
  }

  /** The name of its files, without an extension. */
  public String fileName() {
    return "ingot-" + fingerprint().shortHex();
  }

  /** In standard PEM, the only format that every tool reads. */
  public String pem() {
    return "-----BEGIN CERTIFICATE-----\n"
        + PEM_BASE64.encodeToString(der())
        + "\n-----END CERTIFICATE-----\n";
  }

  /** Its file name in an OpenSSL hashed directory, without the numeric suffix. */
  public String subjectHash() {
    return SubjectHash.of(certificate.getSubjectX500Principal());
  }

  public boolean hasExpired(Instant now) {
    return certificate.getNotAfter().toInstant().isBefore(now);
  }

  /** Warnings that say why trusting it may not work. */
  public List<String> warnings(Instant now) {
    List<String> warnings = new ArrayList<>();
    Instant start = certificate.getNotBefore().toInstant();
    Instant end = certificate.getNotAfter().toInstant();
    if (hasExpired(now)) {
      warnings.add("expired on " + day(end) + ". Get the certificate that replaces it");
    } else if (hasExpired(now.plus(SOON))) {
      warnings.add("expires on " + day(end) + ". Add its replacement now");
    } else if (start.isAfter(now)) {
      warnings.add("is not valid until " + day(start));
    }
    boolean[] usage = certificate.getKeyUsage();
    if (certificate.getVersion() >= 3 && certificate.getBasicConstraints() < 0) {
      warnings.add("is not a CA, so it cannot verify other servers. Export the root of its chain");
    } else if (usage == null || !usage[KEY_CERT_SIGN]) {
      warnings.add(
          "lacks the Key Usage of a CA, so Python 3.13 and later reject it. Have it reissued");
    } else if (!certificate.getCriticalExtensionOIDs().contains(BASIC_CONSTRAINTS)) {
      warnings.add(
          "has Basic Constraints that are not marked critical, so Python 3.13 and later reject it. Have it reissued");
    }
    return warnings.stream().map(warning -> "\"" + name() + "\" " + warning).toList();
  }

  byte[] der() {
    try {
      return certificate.getEncoded();
    } catch (CertificateEncodingException e) {
      throw new AssertionError("a certificate that was parsed keeps its bytes", e);
    }
  }

  private static LocalDate day(Instant moment) {
    return LocalDate.ofInstant(moment, ZoneOffset.UTC);
  }
}
