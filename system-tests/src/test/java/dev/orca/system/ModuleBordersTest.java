package dev.orca.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ModuleBordersTest {
    private static final String CAD = "dev.orca.cad..";
    private static final String SAUCR = "dev.orca.saucr..";
    private static final String SERVER = "dev.orca.server..";
    private static final String AGENT = "dev.orca.agent..";
    private static final String ENSEMBLE = "dev.orca.ensemble..";
    private static final String ANNOTATIONS = "org.jspecify..";

    private static final JavaClasses ORCA = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.orca");

    @Test
    void theStateMachinesKnowNoZooKeeperSocketOrFile() {
        classes()
                .that()
                .resideInAnyPackage(CAD, SAUCR)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        CAD,
                        SAUCR,
                        ANNOTATIONS,
                        "java.lang..",
                        "java.util",
                        "java.util.function",
                        "java.util.stream",
                        "java.time")
                .check(ORCA);
    }

    @Test
    void theStateMachinesHaveNoThreadClockOrRandomness() {
        noClasses()
                .that()
                .resideInAnyPackage(CAD, SAUCR)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.(Thread.*|Runtime|Process.*)|java\\.util\\.(.*Random|Timer|Date|UUID)"
                        + "|java\\.time\\.(?!Duration).*")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Math.class, "random")
                .check(ORCA);
    }

    @Test
    void cadDoesNotKnowSaucr() {
        noClasses()
                .that()
                .resideInAPackage(CAD)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(SAUCR)
                .check(ORCA);
    }

    /** Tests run several servers in one JVM. */
    @Test
    void noStateIsKeptInStatics() {
        fields().that()
                .areStatic()
                .and()
                .areDeclaredInClassesThat()
                .resideInAnyPackage(CAD, SAUCR, SERVER)
                .should()
                .beFinal()
                .check(ORCA);
    }

    @Test
    void theServerKnowsNothingOfTheToolsThatTestIt() {
        noClasses()
                .that()
                .resideInAPackage(SERVER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(AGENT, ENSEMBLE)
                .check(ORCA);
    }

    /** Or they could treat upstream and Orca differently. */
    @Test
    void theAgentAndTheEnsembleSeeServersOnlyFromOutside() {
        classes()
                .that()
                .resideInAPackage(AGENT)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(AGENT, ANNOTATIONS, "java..", "javax..", "org.objectweb.asm..", "org.slf4j..", "")
                .check(ORCA);
        noClasses()
                .that()
                .resideInAPackage(ENSEMBLE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(SERVER, "org.apache.zookeeper.server..")
                .check(ORCA);
    }
}
