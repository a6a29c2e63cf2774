package dev.millrace.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.HasName;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.exec.Engine;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.plan.Step;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("dev.millrace");

    @Test
    void kernelsHaveNoInputOutputOrThreads() {
        classes()
                .that()
                .resideInAPackage("..kernels..")
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.type(Serializable.class)
                        .or(JavaClass.Predicates.resideInAnyPackage(
                                "..kernels..",
                                "java.lang",
                                "java.lang.invoke",
                                "java.math",
                                "java.util",
                                "java.util.function",
                                "java.util.stream",
                                "org.apache.commons.numbers..",
                                "org.ejml..",
                                "org.jspecify..")))
                .check(MAIN);
        noClasses()
                .that()
                .resideInAPackage("..kernels..")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Thread.class)
                .check(MAIN);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.millrace.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void theEngineKnowsNothingOfTheJavaApi() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.millrace", "..spark..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.millrace")
                .check(MAIN);
    }

    @Test
    void theJavaApiLeavesReadingAndCheckingStepsToThePipeline() {
        noClasses()
                .that()
                .resideInAPackage("dev.millrace")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Step.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("..expr..", "..duckdb..")
                .check(MAIN);
    }

    @Test
    void eachLibraryStaysBehindItsPackage() {
        Map.of(
                        "..duckdb..",
                        List.of("org.duckdb.."),
                        "..database..",
                        List.of("org.postgresql.."),
                        "..yaml..",
                        List.of("org.snakeyaml.."),
                        "..cli..",
                        List.of("picocli.."))
                .forEach((owner, libraries) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(owner)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(libraries.toArray(String[]::new))
                        .check(MAIN));
    }

    @Test
    void onlyDuckDbAndServersAreReachedThroughJdbc() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..duckdb..", "..database..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(MAIN);
    }

    @Test
    void filesAreMovedAndRemovedOnlyThroughTheStorage() {
        noClasses()
                .that()
                .doNotImplement(Storage.class)
                .should()
                .callMethodWhere(JavaCall.Predicates.target(HasName.AndFullName.Predicates.fullNameMatching(
                        "java.nio.(file.Files.(move|delete|createDirector|createLink)|channels.FileChannel.force).*")))
                .check(MAIN);
    }

    @Test
    void tasksAreValuesThatKnowNothingOfTheStoreOrTheEngine() {
        classes().that().implement(Task.class).should().beRecords().check(MAIN);
        noClasses()
                .that()
                .implement(Task.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..store..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Engine.class)
                .check(MAIN);
    }
}
