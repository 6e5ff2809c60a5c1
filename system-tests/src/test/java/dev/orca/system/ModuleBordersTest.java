package dev.orca.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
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
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ModuleBordersTest {
    private static final String CAD = "dev.orca.cad..";
    private static final String SAUCR = "dev.orca.saucr..";
    private static final String CORE = "dev.orca.core..";
    private static final String SEAMS = "org.apache.zookeeper..";
    private static final String SERVER = "dev.orca.server..";
    private static final String AGENT = "dev.orca.agent..";
    private static final String ENSEMBLE = "dev.orca.ensemble..";
    private static final String ANNOTATIONS = "org.jspecify..";

    private static final Pattern SEAM_FILE =
            Pattern.compile(".*/(Orca\\w+|InlinePrep|ChannelListener|LearnerStart|MembershipConfig)(\\$.*)?\\.class");

    private static final JavaClasses ORCA = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/org/apache/zookeeper/") || location.matches(SEAM_FILE))
            .importPackages("dev.orca", "org.apache.zookeeper");

    /** A seam that is a part of one of our packages, and lies in ZooKeeper's only to reach what is hidden there. */
    private static final Map<String, String> SEAM_HOMES = Map.of(
            "OrcaTree", "dev.orca.server.tree",
            "OrcaFields", "dev.orca.server.tree",
            "OrcaWatchMoves", "dev.orca.server.tree",
            "OrcaWatchReports", "dev.orca.server.tree",
            "InlinePrep", "dev.orca.server.txn",
            "OrcaLaneServer", "dev.orca.server.lane",
            "OrcaRequests", "dev.orca.server.lane",
            "OrcaSessions", "dev.orca.server.lane",
            "OrcaSnapLog", "dev.orca.server.storage",
            "MembershipConfig", "dev.orca.server.config");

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
    void theCoreKnowsNoZooKeeperSocketFileOrLock() {
        classes()
                .that()
                .resideInAPackage(CORE)
                .should()
                .onlyDependOnClassesThat()
                .haveNameMatching("(\\[+L)?(dev\\.orca\\.(core|cad|saucr)|org\\.jspecify|java\\.lang)\\..*"
                        + "|java\\.util\\.((function|regex|stream)\\.)?[^.]*|java\\.time\\.Duration"
                        + "|java\\.nio\\.(\\w*Buffer\\w*|charset\\..*)|java\\.io\\.IOException|\\[+[BIJ]")
                .check(ORCA);
        noMembers()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage(CORE)
                .should()
                .haveModifier(JavaModifier.SYNCHRONIZED)
                .orShould()
                .haveModifier(JavaModifier.VOLATILE)
                .check(ORCA);
    }

    @Test
    void noCycleRunsThroughTheCoreTheServerAndItsSeams() {
        assertThat(ORCA.contain("org.apache.zookeeper.server.quorum.OrcaPeer")).isTrue();
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        String name = type.getName().replaceAll(".*\\.|\\$.*", "");
                        if (!ORCA.contain(type.getName())
                                || !type.getName().matches("(org|dev.orca.(core|server))\\..*")) {
                            return SliceIdentifier.ignore();
                        }
                        boolean seam = type.getName().startsWith("org.");
                        return SliceIdentifier.of(
                                seam ? SEAM_HOMES.getOrDefault(name, "seams") : type.getPackageName());
                    }

                    @Override
                    public String getDescription() {
                        return "each package, with its seams";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(ORCA);
    }

    @Test
    void theStateMachinesHaveNoThreadClockOrRandomness() {
        noClasses()
                .that()
                .resideInAnyPackage(CAD, SAUCR, CORE)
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
                .resideInAnyPackage(CAD, SAUCR, CORE, SERVER, SEAMS)
                .should()
                .beFinal()
                .check(ORCA);
    }

    @Test
    void theServerKnowsNothingOfTheToolsThatTestIt() {
        noClasses()
                .that()
                .resideInAnyPackage(SERVER, SEAMS)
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
