package io.qwp.beam;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CONNECTOR =
      new ClassFileImporter()
          .importUrl(QwpIO.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.qwp.(**)").should().beFreeOfCycles().check(CONNECTOR);
  }

  @Test
  void writingReadingAndLookupsShareOnlyTypesAndSettings() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("providers")
        .definedBy("io.qwp.beam.providers")
        .layer("api")
        .definedBy("io.qwp.beam")
        .layer("steps")
        .definedBy("..internal.write", "..internal.read", "..internal.lookup")
        .layer("shared")
        .definedBy("io.qwp.beam.internal", "..internal.types")
        .whereLayer("providers")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("api")
        .mayOnlyBeAccessedByLayers("providers")
        .whereLayer("steps")
        .mayOnlyBeAccessedByLayers("api")
        .check(CONNECTOR);
    slices()
        .matching("io.qwp.beam.internal.(write|read|lookup)")
        .should()
        .notDependOnEachOther()
        .check(CONNECTOR);
  }

  @Test
  void optionalDependenciesStayInTheClassesThatNeedThem() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.(AvroRows|QwpSqlTable|QwpTableProvider)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.avro..", "org.apache.beam.sdk.extensions..")
        .check(CONNECTOR);
  }
}
