package dev.orca.server.storage;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.run.RunFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StorageBordersTest {
    private static final String[] ON_DISK = {
        "dev.orca.server.storage..", "dev.orca.server.recovery", "dev.orca.server.repair"
    };
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> location.contains("/dev/orca/"))
            .importPackages("dev.orca.server.storage", "dev.orca.server.recovery", "dev.orca.server.repair");

    /** Or a simulated disk would miss the call. The one {@code toFile} is for ZooKeeper's base class. */
    @Test
    void storageReachesItsDiskOnlyThroughThePathsThatItWasGiven() {
        noClasses()
                .that()
                .resideInAnyPackage(ON_DISK)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.io\\.(File(In|Out)putStream|File(Reader|Writer)|RandomAccessFile)|java\\.nio\\.file\\.(Paths|FileSystems)")
                .orShould()
                .callMethod(Path.class, "of", String.class, String[].class)
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAnyPackage(ON_DISK)
                .and()
                .doNotBelongToAnyOf(Storage.class)
                .should()
                .callMethod(Path.class, "toFile")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAnyPackage(ON_DISK)
                .and()
                .doNotBelongToAnyOf(SteadyFile.class, RunFile.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(FileChannel.class)
                .check(CLASSES);
    }
}
