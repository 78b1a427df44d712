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

/** A certificate that is to be trusted. */
public record CaCertificate(X509Certificate certificate) {
  private static final Duration SOON = Duration.ofDays(30);
  private static final int KEY_CERT_SIGN = 5;
  private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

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
                  .filter(part -> part.getType().equals("CN") && part.getValue() instanceof String)
                  .map(part -> part.getValue().toString())
                  .reduce((outer, inner) -> inner)
                  .orElse(subject));
    } catch (InvalidNameException e) {
      return Text.oneLine(subject);
    }
  }

  /** What its files are called, before their extension. */
  public String fileName() {
    return "ingot-" + fingerprint().shortHex();
  }

  /** In the one form that every tool reads. */
  public String pem() {
    return "-----BEGIN CERTIFICATE-----\n"
        + LINES.encodeToString(der())
        + "\n-----END CERTIFICATE-----\n";
  }

  /** Its name in a hashed directory, before the dot. */
  public String subjectHash() {
    return SubjectHash.of(certificate.getSubjectX500Principal());
  }

  public boolean hasExpired(Instant now) {
    return certificate.getNotAfter().toInstant().isBefore(now);
  }

  /** Why trusting it may not have the effect that is hoped for, as sentences. */
  public List<String> concerns(Instant now) {
    List<String> found = new ArrayList<>();
    Instant start = certificate.getNotBefore().toInstant();
    Instant end = certificate.getNotAfter().toInstant();
    if (hasExpired(now)) {
      found.add("expired on " + day(end) + ". Get its successor");
    } else if (hasExpired(now.plus(SOON))) {
      found.add("expires on " + day(end) + ". Add its successor now");
    } else if (start.isAfter(now)) {
      found.add("is not valid until " + day(start));
    }
    boolean[] usage = certificate.getKeyUsage();
    if (certificate.getVersion() >= 3 && certificate.getBasicConstraints() < 0) {
      found.add("is no CA, so it vouches for no other server. Export the root of its chain");
    } else if (usage == null || !usage[KEY_CERT_SIGN]) {
      found.add(
          "lacks the Key Usage of a CA, so Python 3.13 and later reject it. Have it reissued");
    }
    return found.stream().map(concern -> "\"" + name() + "\" " + concern).toList();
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
