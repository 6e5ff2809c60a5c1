package dev.orca.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.orca.bench.result.Comparison;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Findings.Moment;
import dev.orca.bench.result.Load;
import dev.orca.bench.result.Machine;
import dev.orca.bench.result.Report;
import dev.orca.bench.result.Run;
import dev.orca.bench.result.Setup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Load CLOSED = new Load("A", false, 1, 0);

    private final Findings weak = Findings.empty("weak", true);
    private final Findings saucr = Findings.empty("orca saucr", false);
    private final Comparison comparison = new Comparison(
            new Machine(2, 4096, "Linux", "17"),
            new Setup(new Setup.Servers(5, 0, 2, 0, List.of("-Xmx1g"), List.of()), 10, 10_000, 1024, 0),
            List.of(weak, saucr));
    private final Report report = new Report(List.of(comparison));

    @TempDir
    Path folder;

    ReportTest() {
        add(weak, CLOSED, false, 900, 1000, 800);
        add(saucr, CLOSED, false, 9000, 2000, 1500);
        add(weak, CLOSED, true, 1100, 1000, 1350);
    }

    @Test
    void theRatioIsOfMediansWithBothPassesPooled() {
        assertThat(TextReport.render(comparison))
                .containsPattern("A +weak +1,000 +800 to 1,350")
                .containsPattern("A +orca saucr +2,000 +1,500 to 9,000")
                .containsPattern("Throughput over weak\\s+system +A\\s+orca saucr +2.00x")
                .containsPattern("after over before\\s+system +A\\s+weak +1.22x");
        assertThat(Charts.headline(comparison).orElseThrow()).contains("orca saucr, A: 2.00x");
    }

    @Test
    void errorsAndDoubtsAreSaidInWords() {
        assertThat(Captions.notes(comparison)).isEmpty();
        saucr.addErrors(Map.of("CONNECTIONLOSS", 4L));
        weak.warmUps().add(new Findings.WarmUp(40, false));
        add(weak, new Load("A", false, 0, 5000), false, 1000);

        assertThat(report.errorCount()).isEqualTo(4);
        assertThat(List.of(TextReport.render(comparison), HtmlReport.render(report)))
                .allSatisfy(text -> assertThat(text)
                        .contains(
                                "FAILED: orca saucr had 4 errors: CONNECTIONLOSS",
                                "weak had not settled",
                                "weak did not keep up with A at 5000/s",
                                "fewer than 3 runs"));
    }

    @Test
    void theTimelineHasARowForEachState() {
        saucr.timeline()
                .addAll(List.of(
                        new Moment(1, 900, 5, "fast"),
                        new Moment(2, 700, 5, "fast"),
                        new Moment(3, 300, 3, "slow"),
                        new Moment(4, 600, 3, "fast")));
        assertThat(TextReport.render(comparison))
                .containsPattern("0 +5 +fast +800\\s+orca saucr +2.00 +3 +slow +300\\s+orca saucr +3.00 +3 +fast +600");
        assertThat(HtmlReport.render(report)).containsOnlyOnce("<title>slow mode</title>");
    }

    @Test
    void namesFromUsersStayText() throws Exception {
        String name = "<script>&\"%s\u001b[2J";
        add(saucr, new Load(name, false, 1, 0), false, 0);
        add(saucr, new Load(name, false, 0, 100), false, 100);

        assertThat(TextReport.render(comparison)).doesNotContain("\u001b");
        assertThat(HtmlReport.render(report)).doesNotContain("<script", "NaN", "src=", "href=");
        for (String svg : Charts.all(comparison)) {
            String text = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)))
                    .getDocumentElement()
                    .getTextContent();
            assertThat(text).containsAnyOf("<script>&\"%s", "Throughput over");
        }
    }

    @Test
    void jsonComesBackAsItWas() throws IOException {
        saucr.timeline().add(new Moment(1, 900, 5, null));
        Path file = Files.writeString(folder.resolve("r.json"), "\ufeff" + JsonReport.render(report));
        assertThat(JsonReport.read(file)).isEqualTo(report);
    }

    @Test
    void aReportWithoutTheCoresFigureStillOpens() throws IOException {
        String without = JsonReport.render(report).replace("\"coreCpuMicrosPerOp\" : null,", "");

        assertThat(without).doesNotContain("coreCpu");
        assertThat(JsonReport.read(Files.writeString(folder.resolve("r.json"), without)))
                .isEqualTo(report);
    }

    @Test
    void otherJsonIsRefusedInOneLine() throws IOException {
        String good = JsonReport.render(report);
        for (String bad : List.of("", "[]", "{\"format\": 2}", "{\"format\": 1}", good.substring(0, 500))) {
            Path file = Files.writeString(folder.resolve("r.json"), bad);
            assertThatIOException()
                    .isThrownBy(() -> JsonReport.read(file))
                    .withMessageMatching(".*r.json is not a report.*");
        }
    }

    private static void add(Findings system, Load load, boolean secondPass, double... rates) {
        Run.Latency latency = new Run.Latency(1, 1, 2, 3, 4);
        for (double rate : rates) {
            system.runs()
                    .add(new Run(
                            load,
                            secondPass,
                            1,
                            1,
                            rate,
                            latency,
                            latency,
                            latency,
                            50.0,
                            null,
                            9,
                            null,
                            null,
                            0,
                            Map.of()));
        }
    }
}
