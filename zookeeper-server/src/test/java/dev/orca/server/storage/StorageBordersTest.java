package dev.orca.server.storage;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMembers;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import org.apache.zookeeper.server.persistence.OrcaSnapLog;
import org.junit.jupiter.api.Test;

class StorageBordersTest {
    private static final String DECISIONS = "dev.orca.core.repair";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> location.contains("/dev/orca/") || location.contains("/OrcaSnapLog"))
            .importPackages(
                    DECISIONS,
                    "dev.orca.server.storage",
                    "dev.orca.server.recovery",
                    "dev.orca.server.repair",
                    "dev.orca.server.tree",
                    "dev.orca.server.config",
                    OrcaSnapLog.class.getPackageName());

    @Test
    void storageAndItsNeighboursHaveNoCycle() {
        assertThat(CLASSES.contain(OrcaSnapLog.class)).isTrue();
        slices().assignedFrom(new ByPackage()).should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theDecisionsOfRepairArePure() {
        classes()
                .that()
                .resideInAPackage(DECISIONS)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.orca.core..",
                        "dev.orca.cad..",
                        "org.jspecify..",
                        "java.lang..",
                        "java.nio",
                        "java.time",
                        "java.util",
                        "java.util.function",
                        "java.util.regex",
                        "java.util.stream")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage(DECISIONS)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.lang\\.(System|Thread.*)|java\\.util\\.(.*Random|UUID)|java\\.time\\.(?!Duration).*")
                .check(CLASSES);
        noMembers()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage(DECISIONS)
                .should()
                .haveModifier(JavaModifier.SYNCHRONIZED)
                .orShould()
                .haveModifier(JavaModifier.VOLATILE)
                .check(CLASSES);
    }

    private static final class ByPackage implements SliceAssignment {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            return CLASSES.contain(type.getName())
                    ? SliceIdentifier.of(type.getPackageName())
                    : SliceIdentifier.ignore();
        }

        @Override
        public String getDescription() {
            return "each package";
        }
    }
}
