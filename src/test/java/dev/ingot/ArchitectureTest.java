package dev.ingot;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Each package may use only those after it. */
  private static final String[] ORDER =
      Stream.of(
              "cli", "publish", "verify", "report", "builder", "profile", "check", "trust",
              "engine", "oci", "http", "yaml", "system")
          .map(name -> "dev.ingot." + name + "..")
          .toArray(String[]::new);

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.ingot");

  @Test
  void dependenciesPointOneWay() {
    classes().should().resideInAnyPackage(ORDER).check(CODE);
    for (int i = 1; i < ORDER.length; i++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER[i])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(Arrays.copyOf(ORDER, i))
          .check(CODE);
    }
  }

  @Test
  void noPackageIsNamedLikeBuildOutput() {
    noClasses().should().resideInAnyPackage("..build..", "..target..").check(CODE);
  }

  @Test
  void noPackageHasMoreThanThirtyFiles() {
    Map<String, Long> files =
        CODE.stream()
            .filter(JavaClass::isTopLevelClass)
            .collect(groupingBy(JavaClass::getPackageName, counting()));

    assertThat(files)
        .isNotEmpty()
        .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(30));
  }

  @Test
  void onlyTheCommandLinePrintsOrExits() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.ingot.cli..")
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(CODE);
  }

  @Test
  void oneClassStartsProcesses() {
    noClasses()
        .that()
        .doNotHaveSimpleName("Processes")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ProcessBuilder.class)
        .check(CODE);
  }

  @Test
  void judgesTouchNoProcessEngineOrRegistry() {
    noClasses()
        .that()
        .resideInAPackage("dev.ingot.check..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev\\.ingot\\.(engine\\..*|oci\\.(store|registry)\\..*|system\\.(Processes|Invocation))")
        .check(CODE);
  }

  @Test
  void onlyTheRegistryOfVendorsNamesAVendor() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.ingot.check..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..intel..", "..gaudi..", "..rocm..", "..nvidia..")
        .check(CODE);
  }

  @Test
  void thereIsNoStaticState() {
    fields().that().areStatic().should().beFinal().check(CODE);
  }
}
