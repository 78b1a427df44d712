package dev.ingot.check.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.check.Blame;
import dev.ingot.check.Check;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Status;
import dev.ingot.check.inventory.PathPattern;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.rig.Table;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyCheckTest {

  private static final String BASH =
      """
      == dpkg
      installed\tbash\t5.2\tamd64\tbash\tshells
      config-files\tnano\t7.2\tamd64\tnano\teditors
      == copyright
      /usr/share/doc/bash/copyright:License: GPL-3+
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          AGPL*            | AGPL-3.0-or-later                                              | true
          AGPL-3.0         | GNU Affero General Public License v3 or later (AGPLv3+)        | true
          AGPL-3.0-only    | GNU AFFERO GENERAL PUBLIC LICENSE                              | true
          GPL-3*           | GPLv3+ and BSD                                                 | true
          GPL-3.0-or-later | GPL-3+ with Bison exception                                    | true
          GPL-2.0          | GPL v2 or later                                                | true
          GPL-2.0          | GPL-2 or-something                                             | true
          GPL*             | GPL version 2 or a licence that you buy from us                | true
          GPL*             | (MIT OR Apache-2.0) AND GPL-2.0-only                           | true
          GPL*             | MIT or Artistic, and GPL-2+                                    | true
          GPL*             | GPL-2+ or GPL-3                                                | true
          GPL*             | (MIT OR GPL-2.0                                                | true
          GPL*             | Dual MIT/GPL                                                   | true
          Apache-2.0       | Apache License, Version 2.0                                    | true
          SSPL*            | Server Side Public License                                     | true
          *proprietary*    | Other/Proprietary License                                      | true
          GPL*             | GPL-2+ or Artistic                                             | false
          GPL*             | MIT OR (GPL-2.0-only AND BSD-3-Clause)                         | false
          GPL*             | GNU Library or Lesser General Public License (LGPL)            | false
          GPL-3*           | GPL-2.0-or-later                                               | false
          AGPL*            | GPL-3.0-only                                                   | false
          GPLv3            | GPL-3+                                                         | true
          AGPLv3*          | AGPL-3.0-only                                                  | true
          GPL-3+           | GPL-3.0-or-later                                               | true
          SSPL             | SSPL-1.0                                                       | true
          GPLv3            | GPL-2.0-only AND LGPL-3.0-only                                 | false
          GPLv3+           | GPL-3.0-only                                                   | false
          SSPL-1.0         | Server Side Public License                                     | true
          Apache-2.0       | Apache Software License                                        | true
          MPL-2.0          | MPLv2.0                                                        | true
          MPL-2.0          | MPL-2                                                          | true
          MPL-2.0          | MPL-2.0+                                                       | true
          MPL 2            | MPL-2.0                                                        | true
          EUPL-1.2         | EUPL 1.2                                                       | true
          CC-BY-NC*        | CC BY-NC 4.0                                                   | true
          BUSL-1.1         | BSL 1.1                                                        | true
          BSL*             | BSL-1.1                                                        | true
          BSL-1.0          | BSL-1.1                                                        | false
          BUSL-1.1         | BSL-1.0                                                        | false
          GFDL-1.3         | GFDL                                                           | true
          MPL-1.1          | MPLv2.0                                                        | false
          BSD-4-Clause     | BSD License                                                    | false
          CC-BY            | CC-BY-NC-4.0                                                   | false
          """)
  void aLicenceIsDeniedHoweverItIsSpeltUnlessThereIsAChoice(
      String pattern, String declared, boolean denied) {
    assertThat(LicenseExpression.isDenied(declared, List.of(pattern), name -> false))
        .isEqualTo(denied);
  }

  @Test
  void noDeclarationIsLetThroughWhenEveryLicenceIsDenied() {
    Random random = new Random(7);
    List<String> words = List.of("(", ")", " or ", " and ", ", ", " with ", "MIT", "GPL-2+", " ");
    for (int i = 0; i < 3000; i++) {
      String declared =
          random
                  .ints(random.nextInt(40), 0, words.size())
                  .mapToObj(words::get)
                  .collect(Collectors.joining())
              + " X";
      assertThat(LicenseExpression.isDenied(declared, List.of("*"), name -> false))
          .as(declared)
          .isTrue();
      assertThat(LicenseExpression.isDenied(declared, List.of("*"), name -> true))
          .as(declared)
          .isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          universe | FAIL | apt     | /etc/apt/sources.list:deb [arch=amd64] http://u.example/ubuntu jammy main universe
          universe | PASS | apt     | /etc/apt/sources.list:# deb http://u.example/ubuntu jammy universe
          universe | PASS | apt     | /a.sources:URIs: http://u.example~/a.sources:Components: universe~/a.sources:Enabled: no
          universe | FAIL | apt     | /a.sources:URIs: http://u.example~/a.sources:components: main~/a.sources: universe
          non-free | FAIL | dpkg    | installed\tblob\t1\tall\tblob\tnon-free/kernel
          unsigned | FAIL | apt     | /etc/apt/sources.list:deb [ trusted=yes ] file:/repo ./
          unsigned | FAIL | apt     | /a.list:deb http://u.example jammy main~== apt-config~lax='true'
          unsigned | PASS | apt     | /a.list:deb [signed-by=/k.gpg] http://u.example jammy main
          u.example| FAIL | apt     | /a.list:deb https://u.example/ubuntu/ jammy main
          unsigned | FAIL | dnf     | /a.repo:[epel]~/a.repo:baseurl=https://e.example
          unsigned | PASS | dnf     | /etc/dnf/dnf.conf:[main]~/etc/dnf/dnf.conf:gpgcheck=True~/a.repo:[epel]
          unsigned | FAIL | dnf     | /etc/dnf/dnf.conf:[main]~/etc/dnf/dnf.conf:gpgcheck=1~/a.repo:[e]~/a.repo:gpgcheck = 0
          epel*    | PASS | dnf     | /a.repo:[epel-testing]~/a.repo:enabled=0
          epel*    | FAIL | dnf     | /a.repo:[epel-testing]~/a.repo:enabled=0~/a.repo:[epel]
          defaults | FAIL | conda   | /c/conda-meta/zlib-1.2-h0_0.json:"channel": "pkgs/main"
          defaults | PASS | conda   | /c/conda-meta/zlib-1.2-h0_0.json:"channel": "https://conda.example.com/conda-forge/noarch"
          defaults | FAIL | condarc | /c/.condarc:channels: [conda-forge, "defaults"]
          defaults | FAIL | condarc | /c/.condarc:channels:~/c/.condarc:- https://repo.anaconda.com/pkgs/main
          defaults | PASS | condarc | /c/.condarc:channels: [conda-forge] # not defaults~/c/.condarc:denylist_channels: [defaults]
          """)
  void repositoriesCountWhenEnabledOrUsed(
      String pattern, Status expected, String section, String lines) {
    String listed = BASH + "== " + section + "\n" + lines.replace('~', '\n') + "\n";

    assertThat(judge("{'denyRepositories': '" + pattern + "'}", listed).status())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "/opt/*conda*, /opt/miniconda3, true",
    "/opt/*conda*, /opt/rocm/secondary.h, false",
    "/root/*conda*, /root/.conda, true",
    "/**/id_rsa, /id_rsa, true",
    "/home/**/.ssh/id_*, /home/a/b/.ssh/id_rsa, true",
    "/home/**/.ssh/id_*, /srv/a/.ssh/id_rsa, false"
  })
  void aStarStaysWithinOneNameOfAPath(String pattern, String path, boolean matches) {
    assertThat(PathPattern.SCHEMA.parse(pattern).matches(path)).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource({
    "/opt/rocm, path, /opt/other, PASS, nothing is denied",
    "/opt/conda, path, /opt/other, IMAGE, denied: /opt/conda",
    "/opt/conda, path, /opt/c*, PASS, allowed /opt/conda: needed",
    "/opt/conda, package, *, IMAGE, denied: /opt/conda",
    "/opt/conda↵/opt/miniconda, path, /opt/c*, IMAGE, denied: /opt/miniconda;"
  })
  void aPathIsDeniedUnlessItsOwnAllowanceCoversIt(
      String paths, String kind, String allowed, Table.Verdict verdict, String summary) {
    String policy = "{'denyPaths': '/opt/*conda', 'allow': {'%s': '%s', 'reason': 'needed'}}";

    Table.expect(
        judge(policy.formatted(kind, allowed), BASH + "== paths\n" + Table.rows(paths)),
        verdict,
        summary);
  }

  @ParameterizedTest
  @CsvSource({
    "GPL-3+ and MIT, GPL-3.0, PASS, allowed bash",
    "MIT and GPL-3+, GPL-3.0, PASS, allowed bash",
    "Research and Development, GPL-3.0, IMAGE, denied: bash",
    "Research and Development, Research*Development, PASS, allowed bash",
    "GPL-3+ and Research and Development, GPL-3.0, IMAGE, denied: bash",
    "GPL-3+ and MIT, MIT, IMAGE, denied: bash",
    "GPL, GPL-2.0, IMAGE, denied: bash",
    "GPL, GPL, PASS, allowed bash",
    "GPL-3+ and GPL-2, GPL-3.0, IMAGE, denied: bash"
  })
  void eachDeniedLicenceOfAPackageNeedsAnAllowance(
      String declared, String allowed, Table.Verdict verdict, String summary) {
    String policy =
        "{'denyLicenses': ['GPL*', '*Research*Development'], 'allow': {'license': '%s', 'reason': 'needed'}}";

    Table.expect(
        judge(policy.formatted(allowed), BASH.replace("GPL-3+", declared)), verdict, summary);
  }

  @Test
  void pythonNamesMatchInAnySpellingAndRemovedPackagesDoNot() {
    String listed = BASH + "== pip\n/s/Py_Qt5-5.1.dist-info/METADATA:\n";

    assertThat(judge("{'denyPackages': ['PY.QT5', 'nano']}", listed).summary())
        .isEqualTo("denied: py-qt5");
  }

  @Test
  void anUnknownLicenceWarnsOnceLicencesMatterAndCanBeDenied() {
    String listed = BASH + "== pip\n/s/a-1.dist-info/METADATA:License: UNKNOWN\n";

    assertThat(judge("{'denyPackages': 'x'}", listed).status()).isEqualTo(Status.PASS);
    assertThat(judge("{'denyLicenses': 'x'}", listed).status()).isEqualTo(Status.WARN);
    assertThat(judge("{'unknownLicense': 'deny'}", listed).summary()).isEqualTo("denied: a");
  }

  @Test
  void anAllowanceCoversOnlyItsOwnKindOfThing() {
    String policy = "{'denyLicenses': 'GPL*', 'allow': {'%s': '%s', 'reason': 'never linked'}}";

    assertThat(judge(policy.formatted("license", "GPL-3.0"), BASH).summary())
        .startsWith("nothing is denied")
        .endsWith("allowed bash: never linked");
    assertThat(judge(policy.formatted("license", "GPL-2.0"), BASH).status()).isEqualTo(Status.FAIL);
    assertThat(judge(policy.formatted("repository", "*"), BASH).status()).isEqualTo(Status.FAIL);
  }

  @ParameterizedTest
  @CsvSource({
    "denyLicenses, 'AGPL-3.0, GPL-3.0'",
    "denyLicenses, AGPL-3.0 OR SSPL-1.0",
    "denyLicenses, A?GPL.*",
    "denyPackages, conda mamba",
    "denyPackages, bash=5.2",
    "denyPackages, ^conda",
    "denyRepositories, 'universe,multiverse'",
    "denyPackages, .*conda.*",
    "denyRepositories, ^epel",
    "denyRepositories, [epel]",
    "denyRepositories, epel[0-9]",
    "denyRepositories, .*epel.*",
    "denyRepositories, epel?",
    "denyPaths, '/**/*.{pem,key}'",
    "denyPaths, /**/id_[rd]sa",
    "denyPaths, /**/id_?sa",
    "denyPaths, '/opt/conda, /opt/mamba'"
  })
  void aRuleThatCouldMatchNothingIsRefused(String key, String pattern) {
    assertThatThrownBy(() -> check("{'%s': '%s'}".formatted(key, pattern)))
        .hasMessageContainingAll(key, "expected one", pattern);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"GPL-3.0-or-later", "GPL v3 or later", "GNU General Public License, version 3"})
  void theWordsWithinOneLicencesNameAreNoList(String name) {
    assertThat(judge("{'denyLicenses': '" + name + "'}", BASH).summary()).isEqualTo("denied: bash");
  }

  @ParameterizedTest
  @CsvSource({
    "GLP-3.0, GPL-3.0",
    "GLPv3, GPL-3",
    "APGL*, AGPL*",
    "SSLP, SSPL",
    "GPL.*, GPL*",
    "GPL-3.0-or-latter, GPL-3.0-or-later",
    "GPL-3.0-onyl, GPL-3.0-only",
    "Apahce-2.0, Apache-2.0",
    "Apachi-2.0, Apache-2.0",
    "BSD-4-Clase, BSD-4-Clause",
    "CC-BY-NC-40, CC-BY-NC-4.0"
  })
  void aMisspeltLicenceIsRefusedWithTheRightName(String written, String meant) {
    assertThatThrownBy(() -> check("{'denyLicenses': '" + written + "'}"))
        .hasMessageContainingAll(written, "Did you mean \"" + meant + "\"?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Proprietary",
        "NVIDIA*",
        "Commons-Clause",
        "public-domain",
        "ASL 2.0",
        "Artistic 2.0",
        "ZPLv2.1",
        "MPL-2.0+",
        "GFDL-NIV-1.3",
        "BSL-1.1",
        "RSALv2",
        "ISSL",
        "EDL-1.0",
        "OpenSSH",
        "BSD-0-Clause",
        "BSD-4-clause-UCB",
        "EULA",
        "*GLP-3.0"
      })
  void aLicenceThatSpdxDoesNotListCanStillBeDenied(String name) {
    assertThat(judge("{'denyLicenses': '" + name + "'}", BASH.replace("GPL-3+", name)).summary())
        .isEqualTo("denied: bash");
  }

  @ParameterizedTest
  @CsvSource({
    "https://u.example, http://u.example/ubuntu, FAIL",
    "http://u.example/ubuntu, https://u.example/ubuntu, FAIL",
    "u.example/ubuntu, https://u.example:8443/ubuntu, FAIL",
    "u.example:8081, https://u.example:8443/ubuntu, PASS",
    "[fd00::1]:8080, http://[fd00::1]:8080/ubuntu, FAIL",
    "http://*, http://u.example, FAIL",
    "http://*, https://u.example, PASS"
  })
  void anAddressIsDeniedUnderEitherSchemeAndOnAnyPort(
      String pattern, String address, Status expected) {
    String listed = BASH + "== apt\n/a.list:deb " + address + " jammy main\n";

    assertThat(judge("{'denyRepositories': '" + pattern + "'}", listed).status())
        .isEqualTo(expected);
  }

  /** As in Debian's libgcrypt20. */
  @Test
  void anEmptyLicenseHeadingDoesNotHideTheTextsThatAFilePointsAt() {
    String listed =
        BASH.replace("License: GPL-3+", "License:")
            + "/usr/share/doc/bash/copyright:/usr/share/common-licenses/GPL-2\n";

    assertThat(judge("{'denyLicenses': 'GPL-2.0', 'unknownLicense': 'allow'}", listed).summary())
        .isEqualTo("denied: bash");
  }

  @Test
  void aMisspeltAllowanceIsNamedBesideWhatItMissed() {
    String policy = "{'denyLicenses': 'GPL*', 'allow': {'package': 'bsah', 'reason': 'a shell'}}";

    assertThat(judge(policy, BASH).quote())
        .containsSubsequence("nothing needed the allowance of package bsah", "bash 5.2");
  }

  @Test
  void anAllowanceNeedsAReasonAndAPolicyARule() {
    assertThatThrownBy(() -> check("{'denyPackages': 'a', 'allow': {'package': 'a'}}"))
        .hasMessageContaining("needs \"reason\"");
    assertThatThrownBy(() -> check("{'allow': []}")).hasMessageContaining("one of these is needed");
  }

  @Test
  void anInventoryThatIsEmptyCutOffOrUnknownIsAnError() {
    Check check = check("{'denyPackages': 'conda'}");

    assertThat(
            List.of(
                new Output(0, "", ""),
                new Output(0, BASH, ""),
                new Output(0, "== end\n", ""),
                new Output(0, BASH + "== rpm\nsomething else\n== end\n", ""),
                new Output(1, BASH + "== end\n", "find: '/root': Permission denied")))
        .allSatisfy(output -> assertThat(judge(check, output).status()).isEqualTo(Status.ERROR));
  }

  @ParameterizedTest
  @CsvSource({
    "ghostscirpt, ghostscript, WARN",
    "ghostscrpt*, ghostscript, WARN",
    "ghostskript, ghostscript, WARN",
    "ghostscript, ghostscript, FAIL",
    "ghostscirpt, git, PASS",
    "python2-minimal, python3-minimal, PASS",
    "openssh, openssl, PASS",
    "gawk, mawk, PASS"
  })
  void aDenialThatNarrowlyMissesAnInstalledPackageWarns(String denied, String name, Status status) {
    String listed = "== dpkg\ninstalled\t%s\t1\tall\tx\ttext\n".formatted(name);
    String allowing = "{'denyPackages': '%s', 'allow': [{'package': '%s', 'reason': 'wanted'}]}";

    assertThat(judge("{'denyPackages': '" + denied + "'}", listed).status()).isEqualTo(status);
    assertThat(judge(allowing.formatted(denied, name), listed).status()).isEqualTo(Status.PASS);
  }

  private static Finding judge(String policy, String listed) {
    return judge(check(policy), new Output(0, listed + "== end\n", ""));
  }

  private static Finding judge(Check check, Output output) {
    return check.judge(new Evidence(Map.of(Probe.Scope.IMAGE, output), Blame.HOST));
  }

  private static Check check(String policy) {
    String label =
        "{'version': 1, 'checks': {'p': {'type': 'policy', " + policy.substring(1) + "}}";
    return ChecksLabel.read(label.replace('\'', '"'), "a test").suite().checks().get("p").check();
  }
}
