package io.qwp.flink;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CONNECTOR =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.qwp.flink");

  @Test
  void everyPublicClassSaysWhetherItIsApi() {
    classes()
        .that()
        .arePublic()
        .and()
        .areTopLevelClasses()
        .should()
        .beAnnotatedWith(PublicEvolving.class)
        .orShould()
        .beAnnotatedWith(Internal.class)
        .check(CONNECTOR);
  }

  @Test
  void theSinkNeedsNeitherTheSourceNorSql() {
    noClasses()
        .that()
        .resideInAnyPackage("io.qwp.flink.sink..", "io.qwp.flink.common")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.qwp.flink.source..", "io.qwp.flink.table..")
        .check(CONNECTOR);
  }

  @Test
  void onlyTheCatalogJoinsTheSourceToTheSinkAndSql() {
    noClasses()
        .that()
        .resideInAPackage("io.qwp.flink.source..")
        .and()
        .resideOutsideOfPackage("..catalog")
        .and()
        .haveNameNotMatching(".*QwpCatalog.*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.qwp.flink.sink..", "io.qwp.flink.table..")
        .check(CONNECTOR);
  }
}
