package dev.orca.tree;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;

class BordersTest {
    private static final JavaClasses TREE = new ClassFileImporter()
            .importUrl(Tree.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void theTreeKnowsNoZooKeeperSocketFileOrLock() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .haveNameMatching("(\\[+L)?(dev\\.orca\\.tree|org\\.jspecify|java\\.lang)\\..*"
                        + "|java\\.util\\.((function|regex|stream|zip)\\.)?[^.]*"
                        + "|java\\.nio\\.(Byte(Buffer|Order)|charset\\..*)"
                        + "|java\\.io\\.(DataInput|DataOutput|IOException)"
                        + "|\\[+[BI]")
                .check(TREE);
    }

    @Test
    void theTreeHasNoThreadClockRandomnessOrSettingsOfItsOwn() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.(Thread.*|Runtime|Process.*)|java\\.util\\.(.*Random|Timer|Date|UUID)")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Charset.class, "defaultCharset")
                .check(TREE);
        fields().that().areStatic().should().beFinal().check(TREE);
    }
}
