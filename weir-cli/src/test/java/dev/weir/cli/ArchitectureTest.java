package dev.weir.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses WEIR =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.weir");

  private static void keepApart(String from, String... to) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to)
        .check(WEIR);
  }

  @Test
  void eachModuleKnowsOnlyThoseBelowIt() {
    keepApart(
        "dev.weir.lang..",
        "org.apache.spark..",
        "scala..",
        "dev.weir.engine..",
        "dev.weir.server..",
        "dev.weir.cli..");
    keepApart("dev.weir.engine..", "dev.weir.server..", "dev.weir.cli..");
    keepApart("dev.weir.server..", "org.apache.spark..", "dev.weir.cli..");
    keepApart("dev.weir.cli..", "org.apache.spark..");
  }

  @Test
  void onlyCatalystAndRuntimeTouchSparksInternals() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.weir.engine.catalyst..", "dev.weir.engine.runtime..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.spark.sql.catalyst..",
            "org.apache.spark.sql.execution..",
            "org.apache.spark.sql.internal..",
            "org.apache.spark.sql.classic..",
            "org.apache.spark.unsafe..",
            "org.apache.spark.util..",
            "org.apache.spark.memory..")
        .check(WEIR);
  }

  @Test
  void executorsNeedNothingButTheEnginesJar() {
    keepApart(
        "dev.weir.engine.runtime..",
        "dev.weir.lang..",
        "dev.weir.engine.catalyst..",
        "dev.weir.engine.core..");
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.weir.(*).(*)..").should().beFreeOfCycles().check(WEIR);
  }

  @Test
  void stateLivesInObjects() {
    fields().that().areStatic().should().beFinal().check(WEIR);
    noClasses().should().dependOnClassesThat().areAssignableTo(ThreadLocal.class).check(WEIR);
  }
}
