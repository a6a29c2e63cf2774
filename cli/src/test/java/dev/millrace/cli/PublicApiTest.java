package dev.millrace.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** What a user's program can see of {@code core}. */
class PublicApiTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .withImportOption(location -> List.of("internal", "kernels", "cli").stream()
                    .noneMatch(name -> location.contains("dev/millrace/" + name + "/")))
            .importPackages("dev.millrace");

    private static final List<JavaClass> PUBLIC =
            CORE.stream().filter(PublicApiTest::isPublic).toList();

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(PublicApiTest::isPublic).orElse(true);
    }

    private static boolean isVisible(JavaMember member) {
        Set<JavaModifier> modifiers = member.getModifiers();
        return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
    }

    @Test
    void thereAreFewPublicTypesInFewPackages() {
        assertThat(PUBLIC).hasSizeLessThanOrEqualTo(80);
        assertThat(PUBLIC.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrder(
                        "dev.millrace",
                        "dev.millrace.api",
                        "dev.millrace.api.testing",
                        "dev.millrace.result",
                        "dev.millrace.error");
        assertThat(PUBLIC.stream().map(JavaClass::getName).filter(name -> name.contains(".error.")))
                .allMatch(name -> name.startsWith("dev.millrace.error.MillraceException"));
    }

    @Test
    void publicSignaturesMentionOnlyPublicTypesAndThoseOfTheJdk() {
        List<String> leaks = new ArrayList<>();
        BiConsumer<String, JavaType> check = (where, signature) -> signature.getAllInvolvedRawTypes().stream()
                .filter(type -> !type.isPrimitive() && !type.getName().startsWith("java.") && !PUBLIC.contains(type))
                .forEach(type -> leaks.add(where + " mentions " + type.getName()));
        for (JavaClass type : PUBLIC) {
            type.getSuperclass().ifPresent(parent -> check.accept(type.getName(), parent));
            type.getInterfaces().forEach(parent -> check.accept(type.getName(), parent));
            type.getTypeParameters().forEach(variable -> check.accept(type.getName(), variable));
            for (JavaField field : type.getFields()) {
                if (isVisible(field)) {
                    check.accept(field.getFullName(), field.getType());
                }
            }
            for (JavaCodeUnit method : type.getCodeUnits()) {
                if (isVisible(method)) {
                    check.accept(method.getFullName(), method.getReturnType());
                    method.getParameterTypes().forEach(parameter -> check.accept(method.getFullName(), parameter));
                    method.getExceptionTypes().forEach(thrown -> check.accept(method.getFullName(), thrown));
                }
            }
        }
        assertThat(leaks).isEmpty();
    }

    @Test
    void resultsAndErrorsUseNothingInternalButText() {
        classes()
                .that()
                .resideInAnyPackage("dev.millrace.result", "dev.millrace.error")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.millrace.result",
                        "dev.millrace.error",
                        "dev.millrace.internal.base.text",
                        "java..",
                        "org.jspecify..")
                .check(CORE);
    }
}
