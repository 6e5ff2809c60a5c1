package dev.orca.server.storage;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import org.apache.zookeeper.server.persistence.OrcaSnapLog;
import org.junit.jupiter.api.Test;

class StorageBordersTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> location.contains("/dev/orca/") || location.contains("/OrcaSnapLog"))
            .importPackages(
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
