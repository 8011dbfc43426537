package io.qwp.flink;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.qwp.flink.sink.QwpSink;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.Public;
import org.apache.flink.annotation.PublicEvolving;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String MAIN_CLASSES =
      QwpSink.class.getProtectionDomain().getCodeSource().getLocation().getPath();
  private static final JavaClasses CONNECTOR =
      new ClassFileImporter()
          .withImportOption(location -> location.contains(MAIN_CLASSES))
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
        .resideInAnyPackage("io.qwp.flink.source..", "io.qwp.flink.table..", "io.qwp.flink.catalog")
        .check(CONNECTOR);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("io.qwp.flink.(**)").should().beFreeOfCycles().check(CONNECTOR);
  }

  @Test
  void onlyTheCatalogJoinsTheSourceToTheSinkAndSql() {
    noClasses()
        .that()
        .resideInAPackage("io.qwp.flink.source..")
        .and()
        .haveNameNotMatching(".*QwpCatalog.*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.qwp.flink.sink..", "io.qwp.flink.table..", "io.qwp.flink.catalog")
        .check(CONNECTOR);
  }

  @Test
  void theApiExposesOnlyTypesThatAreApiThemselves() {
    List<String> exposed =
        apiMethods()
            .flatMap(
                method ->
                    Stream.concat(
                            method.getParameterTypes().stream(), Stream.of(method.getReturnType()))
                        .flatMap(type -> type.getAllInvolvedRawTypes().stream())
                        .filter(type -> !isApi(type))
                        .map(type -> method.getFullName() + " exposes " + type.getName()))
            .toList();

    assertThat(apiMethods()).hasSizeGreaterThan(50);
    assertThat(exposed).isEmpty();
  }

  /** Flink's types and ours carry a mark. The client has none, and keeps the rest in "internal". */
  private static boolean isApi(JavaClass type) {
    JavaClass element = type.getBaseComponentType();
    if (element.getName().matches("(io\\.qwp|org\\.apache)\\.flink\\..*")) {
      return element.isAnnotatedWith(PublicEvolving.class)
          || element.isAnnotatedWith(Public.class)
          || element.getEnclosingClass().filter(ArchitectureTest::isApi).isPresent();
    }
    return !element.getPackageName().contains(".internal");
  }

  private static Stream<JavaCodeUnit> apiMethods() {
    return CONNECTOR.stream()
        .filter(type -> type.isAnnotatedWith(PublicEvolving.class))
        .flatMap(type -> type.getCodeUnits().stream())
        .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
        .filter(method -> !method.isAnnotatedWith(Internal.class));
  }
}
