package io.qwp.client;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLIENT =
      new ClassFileImporter()
          .importUrl(QwpSender.class.getProtectionDomain().getCodeSource().getLocation());

  /** The layers, from the top down. The empty name is the root package. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("check"),
          List.of("table.staging", "table.lookup"),
          List.of("table.write", "table.scan"),
          List.of("table.value"),
          List.of("table.schema"),
          List.of("table.internal"),
          List.of("", "pool"),
          List.of("ingress", "egress", "udp", "journal", "sender"),
          List.of("transport"),
          List.of("codec"),
          List.of("internal"),
          List.of("config"),
          List.of("types", "error"));

  @Test
  void noPackageUsesOneAboveIt() {
    for (int level = 1; level < LEVELS.size(); level++) {
      noClasses()
          .that()
          .resideInAnyPackage(patterns(LEVELS.subList(level, LEVELS.size())))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(patterns(LEVELS.subList(0, level)))
          .check(CLIENT);
    }
  }

  @Test
  void everyClassHasALevel() {
    assertThat(CLIENT).isNotEmpty().allMatch(resideInAnyPackage(patterns(LEVELS)));
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.qwp.(**)").should().beFreeOfCycles().check(CLIENT);
    slices().matching("io.qwp.client.(*)..").should().beFreeOfCycles().check(CLIENT);
  }

  /**
   * Counts all of a package's internal subpackages as one, which finds cycles that pass through two
   * of them.
   */
  @Test
  void noPackageFormsACycleWithItsInternals() {
    SliceAssignment internalsAsOne =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return CLIENT.contain(type.getName())
                ? SliceIdentifier.of(
                    type.getPackageName().replaceFirst("\\.internal\\..*", ".internal"))
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "packages and their internals";
          }
        };
    slices().assignedFrom(internalsAsOne).should().beFreeOfCycles().check(CLIENT);
  }

  @Test
  void theCodecHasNoSocketsFilesOrThreads() {
    noClasses()
        .that()
        .resideInAPackage("..client.codec..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.(net|nio\\.channels|nio\\.file)\\..*|java\\.lang\\.Thread")
        .check(CLIENT);
  }

  private static String[] patterns(List<List<String>> levels) {
    Stream<String> names = levels.stream().flatMap(List::stream);
    return names
        .map(name -> name.isEmpty() ? "io.qwp.client" : "io.qwp.client." + name + "..")
        .toArray(String[]::new);
  }
}
