package dev.ingot.check.general;

import dev.ingot.check.Check;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.oci.Digest;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import dev.ingot.trust.CaCertificate;
import dev.ingot.trust.CertificateFile;
import dev.ingot.trust.TrustStoreLayout;
import dev.ingot.trust.TrustVariables;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Scalars;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The system's bundle must contain each certificate, and so must the file that each variable names.
 */
public record TrustCheck(List<Digest> fingerprints) implements Check {
  public static final CheckType TYPE =
      CheckType.of(
          "trust",
          Stage.IMAGE,
          Keys.of(
              TrustCheck::new,
              Keys.list(
                  "fingerprints",
                  ListSchema.of(ScalarSchema.parsed(TrustCheck::fingerprint)).distinct(),
                  "SHA-256 fingerprints. Defaults to those of trust.certificates.")));

  private static final String SYSTEM = "system";
  private static final String REMEDY =
      "List it under trust.certificates, and check that neither \"files\" nor \"env\" undoes that.";

  @Override
  public Probe probe() {
    List<String> arguments =
        new ArrayList<>(
            List.of(TrustStoreLayout.RED_HAT.bundle(), TrustStoreLayout.DEBIAN.bundle()));
    arguments.addAll(TrustVariables.NAMES);
    return Probe.inImage(Probe.script(TrustCheck.class, "trust.sh", arguments));
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.image();
    List<List<String>> users = output.rows("uses", 3);
    if (output.exitCode() != 0 || users.size() != 1 + TrustVariables.NAMES.size()) {
      return Finding.error("cannot read the trusted certificates: %s", output.errorLine());
    }
    String seen =
        users.stream().map(row -> row.get(0) + " " + row.get(2)).collect(Collectors.joining("\n"));
    Map<String, List<CaCertificate>> files = new HashMap<>();
    for (List<String> user : users) {
      Optional<String> fault = faultOf(user, output, files);
      if (fault.isPresent()) {
        return Finding.fail("%s", fault.get()).remedy(REMEDY).quoting(seen);
      }
    }
    return verdict(files.getOrDefault(users.get(0).get(1), List.of())).quoting(seen);
  }

  /**
   * {@code user} has three fields: "system" or a variable, its file's number or state, and the
   * path.
   */
  private Optional<String> faultOf(
      List<String> user, Output output, Map<String, List<CaCertificate>> files) {
    String file =
        user.get(0).equals(SYSTEM)
            ? "the system bundle " + user.get(2)
            : "%s=%s".formatted(user.get(0), user.get(2));
    if (user.get(1).equals("unset")) {
      return Optional.of(user.get(0) + " is not set");
    }
    if (user.get(1).equals("unreadable")) {
      return Optional.of(file + " is not a file that can be read");
    }
    List<CaCertificate> roots;
    try {
      roots = files.computeIfAbsent(user.get(1), number -> rootsIn(output, number));
    } catch (Failure e) {
      return Optional.of(file + " " + e.getMessage().split("\\. ", 2)[0]);
    }
    Set<Digest> present =
        roots.stream().map(CaCertificate::fingerprint).collect(Collectors.toSet());
    return fingerprints.stream()
        .filter(wanted -> !present.contains(wanted))
        .findFirst()
        .map(missing -> file + " lacks the certificate " + missing);
  }

  private Finding verdict(List<CaCertificate> bundle) {
    List<CaCertificate> ours =
        bundle.stream().filter(root -> fingerprints.contains(root.fingerprint())).toList();
    List<CaCertificate> expired =
        ours.stream().filter(root -> root.hasExpired(Instant.now())).toList();
    if (!expired.isEmpty()) {
      return Finding.warn("%s in the system bundle, but expired", subject(expired))
          .remedy("Add its replacement to trust.certificates.");
    }
    return ours.isEmpty()
        ? Finding.pass("the system bundle contains %s", Text.count(bundle.size(), "certificate"))
        : Finding.pass("%s in the system bundle", subject(ours));
  }

  private static String subject(List<CaCertificate> roots) {
    return roots.size() == 1
        ? "\"" + roots.get(0).name() + "\" is"
        : roots.size() + " certificates are";
  }

  private static List<CaCertificate> rootsIn(Output output, String number) {
    String text = String.join("\n", output.column("file" + number));
    return CertificateFile.parseBundle(text).stream().map(CaCertificate::new).toList();
  }

  private static Digest fingerprint(String text) {
    String hex = text.toLowerCase(Locale.ROOT).replaceAll("^sha256:|:", "");
    return new Digest(Scalars.matching(hex, "[0-9a-f]{64}", "a SHA-256 fingerprint").group());
  }
}
