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
      ScalarSchema.parsedWithLocation(TrustKeys::rootsIn)
          .normalised(Scalars::portablePath)
          .located();
  private static final Key<List<Located<List<CaCertificate>>>> CERTIFICATES =
      Key.optional(
          "certificates",
          ListSchema.of(FILE),
          "Files of PEM, DER or PKCS#7, relative to the profile.");
  static final Key<List<Located<List<CaCertificate>>>> TRUST =
      Key.optional(
          "trust",
          RecordSchema.of(List.of(CERTIFICATES), values -> values.list(CERTIFICATES)),
          "What the image trusts beside the public roots.");

  private TrustKeys() {}

  /** Each certificate once. */
  static List<Located<CaCertificate>> read(Values profile) {
    Map<CaCertificate, Located<CaCertificate>> roots = new LinkedHashMap<>();
    for (Located<List<CaCertificate>> file : profile.list(TRUST)) {
      file.value().forEach(root -> roots.putIfAbsent(root, new Located<>(root, file.location())));
    }
    return List.copyOf(roots.values());
  }

  static void warn(Values profile, Consumer<String> warnings) {
    for (Located<CaCertificate> root : read(profile)) {
      root.value()
          .concerns(Instant.now())
          .forEach(text -> warnings.accept(root.location() + ": " + text));
    }
  }

  /** The files that a profile names, before it is known to be valid. */
  static Optional<Node> files(Mapping profile) {
    return profile.section(TRUST.name()).get(CERTIFICATES.name());
  }

  static Optional<Node> fingerprints(Mapping profile) {
    List<Node> found = new ArrayList<>();
    for (Node file : files(profile).map(ListSchema::items).orElse(List.of())) {
      try {
        if (file instanceof Scalar name) {
          rootsIn(name)
              .forEach(
                  root -> found.add(new Scalar(root.fingerprint().toString(), file.location())));
        }
      } catch (Failure e) {
        return Optional.empty(); // Validation reports it, at its place.
      }
    }
    return Optional.of(new Node.Sequence(found, false, profile.location()));
  }

  private static List<CaCertificate> rootsIn(Scalar name) {
    if (name.text().contains("-----BEGIN")) {
      throw Failure.input("expected the name of a file. Save the certificate beside the profile");
    }
    return CertificateFile.read(Scalars.localPath(name), name.text()).stream()
        .map(CaCertificate::new)
        .toList();
  }
}
