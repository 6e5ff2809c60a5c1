package dev.orca.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.bench.result.Machine;
import dev.orca.bench.result.ScaleCase;
import dev.orca.bench.result.ScaleFindings;
import dev.orca.bench.result.ScaleRun;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScaleReportTest {
    private static final ScaleRun.Mishaps NONE = new ScaleRun.Mishaps(0, 0, 0, 0, "");

    private static ScaleRun writes(int observers, double cpuSeconds, double lagMs, ScaleRun.Mishaps mishaps) {
        return new ScaleRun(
                "orca",
                observers,
                0,
                ScaleCase.WRITES,
                10,
                1000.0 * observers,
                cpuSeconds,
                20,
                60,
                5,
                1,
                lagMs,
                mishaps);
    }

    private static ScaleFindings findings(ScaleRun... runs) {
        return new ScaleFindings(ScaleFindings.FORMAT, Machine.current(), List.of(), List.of(runs));
    }

    @Test
    void linearGrowthIsNotFlagged() {
        assertThat(ScaleReport.text(findings(writes(100, 1, 0, NONE), writes(500, 5, 0, NONE))))
                .contains("nothing grew faster")
                .doesNotContain("FASTER");
    }

    @Test
    void quadraticGrowthIsFlaggedInBothForms() {
        ScaleFindings findings = findings(writes(100, 0.2, 0, NONE), writes(500, 5, 0, NONE));

        assertThat(List.of(ScaleReport.text(findings), ScaleReport.html(findings)))
                .allSatisfy(report -> assertThat(report)
                        .contains("FASTER THAN LINEAR: orca, writes: CPU, with the power 2.0 from 100 to 500"));
    }

    @Test
    void aLargeConstantHidesNoQuadraticTermAndMakesNone() {
        assertThat(ScaleReport.text(
                        findings(writes(10, 1, 0, NONE), writes(100, 1.2, 0, NONE), writes(500, 6, 0, NONE))))
                .contains("FASTER");
        assertThat(ScaleReport.text(
                        findings(writes(10, 1, 0, NONE), writes(100, 0.99, 0, NONE), writes(500, 2, 0, NONE))))
                .doesNotContain("FASTER");
    }

    @Test
    void aRunInWhichTheEmulatorLaggedIsVoidAndShowsNoGrowth() {
        assertThat(ScaleReport.text(findings(writes(100, 0.2, 0, NONE), writes(500, 5, 900, NONE))))
                .contains("VOID: orca, writes at 500: the emulator lagged by 900 ms")
                .doesNotContain("FASTER", "nothing grew faster");
    }

    @Test
    void mishapsAreNamedAndStayText() {
        ScaleFindings findings = findings(writes(100, 1, 0, new ScaleRun.Mishaps(0, 3, 2, 0, "<script>")));

        assertThat(ScaleReport.html(findings))
                .contains("FAILED: orca, writes at 100: leases lapsed: 3, sessions lost: 2, &lt;script&gt;");
    }
}
