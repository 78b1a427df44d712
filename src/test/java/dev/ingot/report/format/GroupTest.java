package dev.ingot.report.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Finding;
import dev.ingot.report.CheckResult;
import dev.ingot.report.Report;
import dev.ingot.report.Reports;
import dev.ingot.report.TargetResult;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupTest {
  private static final CheckResult PASS = Reports.check("a", Finding.pass("fine"));

  @Test
  void aThousandMachinesFoldIntoAScreenWithTheOddOnesFirst() {
    assertThat(new ConsoleFormat(false).render(Reports.cluster()).replaceAll("(?m)^ +\\| .*\n", ""))
        .isEqualTo(
            """
            registry.example.com/gaudi-ci  sha256:4bf5122f3445  on 1000 machines

            node0417: fail
              FAIL   devices   only 7 Gaudi cards on the PCI bus (expected 8)
                               The host is at fault, not the image. Run the job on another runner.
              SKIP   3 checks  needs devices

            node[0641-0648]: error
              ERROR  6 checks  cannot connect: ssh: connect to host node0641 port 22: No route to host

            node[0088,0902]: warn
              WARN   kernel-log  corrected PCIe error on 0000:00:1c.0 (3 times)

            node[0231-0234]: pass, but differs
              DIFF   driver habanalabs 1.22.1, but habanalabs 1.23.0 on 988 of 992 machines

            node[0001-0087,0089-0230,0235-0416,0418-0640,0649-0901,0903-1000]: pass

            Machines: 989 passed, 2 warnings, 1 failed, 8 errors in 1.5 s
            """);
  }

  @Test
  void markdownFoldsTheSameWay() {
    assertThat(new MarkdownFormat().render(Reports.cluster()))
        .hasSizeLessThan(2000)
        .containsSubsequence(
            "## node0417: fail",
            "| **ERROR** | 6 checks |",
            "**WARN**",
            "- driver habanalabs 1.22.1",
            "0903-1000\\]: pass");
  }

  @Test
  void failuresForDifferentReasonsAreSeparateGroups() {
    assertThat(
            headings(
                Reports.node("n1", Reports.check("a", Finding.fail("7 of 8"))),
                Reports.node("n2", Reports.check("a", Finding.fail("0 of 8")))))
        .containsExactly("n1: fail", "n2: fail");
  }

  @Test
  void withNoMostCommonVersionEachDiffersAndAnUnknownOneDoesNot() {
    assertThat(
            headings(
                Reports.node("n1", PASS).withVersions(Map.of("firmware", "1")),
                Reports.node("n2", PASS).withVersions(Map.of("firmware", "2")),
                Reports.node("n3", PASS)))
        .containsExactly("n1: pass, but differs", "n2: pass, but differs", "n3: pass");
  }

  @Test
  void machinesReachedInSeveralWaysSayHow() {
    assertThat(
            headings(
                Reports.node("n1", PASS),
                Reports.node("n2", PASS),
                Reports.target("k8s:///n1", "n1", PASS),
                Reports.target("container", "here", PASS)))
        .containsExactly("k8s://n1 ssh://n[1-2]: pass");
  }

  @Test
  void pastTwentyOutcomesEachMachineIsStillNamed() {
    Report report =
        Reports.of(
            IntStream.range(10, 60)
                .mapToObj(
                    n -> Reports.node("n" + n, Reports.check("a", Finding.fail("reason %d", n))))
                .toList());
    for (Format format : List.of(new ConsoleFormat(false), new MarkdownFormat())) {
      assertThat(format.render(report))
          .contains("reason 29", "n59: fail")
          .doesNotContain("reason 30");
    }
  }

  private static List<String> headings(TargetResult... targets) {
    return Group.of(Reports.of(targets)).stream().map(Group::heading).toList();
  }
}
