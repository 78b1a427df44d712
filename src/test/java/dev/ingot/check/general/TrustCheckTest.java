package dev.ingot.check.general;

import dev.ingot.rig.Judge;
import dev.ingot.rig.Table;
import dev.ingot.rig.Table.Verdict;
import dev.ingot.system.Resources;
import dev.ingot.trust.CaCertificate;
import dev.ingot.trust.CertificateFile;
import dev.ingot.trust.TrustVariables;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The system's bundle, file 0, has both roots. File 1 has one, and file 2 none. */
class TrustCheckTest {
  private static final String FILES =
      file(0, pem("lasting") + pem("expired")) + file(1, pem("expired")) + file(2, "text");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lasting | 0          | 0          | PASS  | "Lasting Root" is in the system bundle
          expired | 0          | 1          | WARN  | "Expired Root" is in the system bundle, but expired
          lasting | 1          | 0          | IMAGE | the system bundle /bundle lacks the certificate
          lasting | unreadable | 0          | IMAGE | the system bundle /bundle is not a file that can be read
          lasting | 0          | 1          | IMAGE | =/own lacks the certificate
          lasting | 0          | 2          | IMAGE | =/own contains no certificate
          lasting | 0          | unreadable | IMAGE | =/own is not a file that can be read
          lasting | 0          | unset      | IMAGE | is not set
          """)
  void theSystemAndEveryVariableMustLeadToTheRoot(
      String root, String system, String own, Verdict verdict, String summary) {
    CaCertificate wanted = new CaCertificate(CertificateFile.parseBundle(pem(root)).get(0));
    Judge judge = Judge.of("{type: trust, fingerprints: '" + wanted.fingerprint() + "'}");

    for (String variable : TrustVariables.NAMES) {
      String output =
          uses(system).replace(variable + "\t0\t/bundle", variable + "\t" + own + "\t/own");
      Table.expect(judge.image(0, output), verdict, summary);
    }
  }

  @Test
  void onlyAWholeAnswerPasses() {
    Judge judge = Judge.of("{type: trust}");
    String whole = uses("0");

    Table.expect(judge.image(0, whole), Verdict.PASS, "contains 2 certificates");
    Table.expect(judge.image(1, whole), Verdict.ERROR, "cannot read");
    Table.expect(
        judge.image(0, whole.substring(0, whole.lastIndexOf("uses\t"))),
        Verdict.ERROR,
        "cannot read");
  }

  private static String uses(String system) {
    return FILES
        + "uses\tsystem\t%s\t/bundle\n".formatted(system)
        + TrustVariables.NAMES.stream()
            .map("uses\t%s\t0\t/bundle\n"::formatted)
            .collect(Collectors.joining());
  }

  private static String file(int number, String text) {
    return text.replaceAll("(?m)^", "file" + number + "\t") + "\n";
  }

  private static String pem(String root) {
    return Resources.text(TrustCheckTest.class, root + "-root.crt");
  }
}
