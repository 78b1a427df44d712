package dev.ingot.profile;

import dev.ingot.system.Failure;
import dev.ingot.trust.CaCertificate;
import dev.ingot.trust.CertificateFile;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.Node;
import dev.ingot.yaml.Node.Mapping;
import dev.ingot.yaml.Node.Scalar;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Scalars;
import dev.ingot.yaml.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys for the certificates that an image trusts. */
final class TrustKeys {
  private static final ScalarSchema<Located<List<CaCertificate>>> FILE =
      ScalarSchema.parsedWithLocation(TrustKeys::certificatesIn)
          .normalised(Scalars::portablePath)
          .located();
  private static final Key<List<Located<List<CaCertificate>>>> CERTIFICATES =
      Key.optional(
          "certificates",
          ListSchema.of(FILE),
          "Certificate files in PEM, DER or PKCS#7 format, relative to the profile.");
  static final Key<List<Located<List<CaCertificate>>>> TRUST =
      Key.optional(
          "trust",
          RecordSchema.of(List.of(CERTIFICATES), values -> values.list(CERTIFICATES)),
          "CA certificates that the image trusts in addition to the public ones.");

  private TrustKeys() {}

  /** The certificates, without duplicates. */
  static List<Located<CaCertificate>> read(Values profile) {
    Map<CaCertificate, Located<CaCertificate>> all = new LinkedHashMap<>();
    for (Located<List<CaCertificate>> file : profile.list(TRUST)) {
      file.value().forEach(ca -> all.putIfAbsent(ca, new Located<>(ca, file.location())));
    }
    return List.copyOf(all.values());
  }

  static void warn(Values profile, Consumer<String> warnings) {
    for (Located<CaCertificate> ca : read(profile)) {
      ca.value()
          .warnings(Instant.now())
          .forEach(text -> warnings.accept(ca.location() + ": " + text));
    }
  }

  /** The certificate files of a profile that has not been validated yet. */
  static Optional<Node> files(Mapping profile) {
    return profile.section(TRUST.name()).get(CERTIFICATES.name());
  }

  static Optional<Node> fingerprints(Mapping profile) {
    List<Node> found = new ArrayList<>();
    for (Node file : files(profile).map(ListSchema::items).orElse(List.of())) {
      try {
        if (file instanceof Scalar name) {
          certificatesIn(name)
              .forEach(ca -> found.add(new Scalar(ca.fingerprint().toString(), file.location())));
        }
      } catch (Failure e) {
        return Optional.empty(); // Validation reports the error, with its location.
      }
    }
    return Optional.of(new Node.Sequence(found, false, profile.location()));
  }

  private static List<CaCertificate> certificatesIn(Scalar name) {
    if (name.text().contains("-----BEGIN")) {
      throw Failure.input(
          "expected the name of a file. Save the certificate in a file next to the profile");
    }
    return CertificateFile.read(Scalars.localPath(name), name.text()).stream()
        .map(CaCertificate::new)
        .toList();
  }
}
