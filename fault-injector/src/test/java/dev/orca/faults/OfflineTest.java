package dev.orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.campaign.Plan;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.HistoryFile;
import dev.orca.faults.history.Story;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** What the command does without servers. */
class OfflineTest {
    @TempDir
    Path folder;

    @Test
    void aViolationExitsOneAndItsReportShowsTheEvidence() throws IOException {
        Story story = new Story("zookeeper");
        story.event(Event.Type.STEP, 0, "<script>alert(1)</script>");
        story.read(2, 2, 0x20).key("<b>&");
        story.read(1, 1, 0x10).key("<b>&");

        Run run = Run.of("check", save(story), "--check", "monotonic", "--out", folder);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).contains("violation (monotonic)", "a read went back in time");
        assertThat(Files.readString(folder.resolve("report.html")))
                .contains("read &lt;b&gt;&amp;: value 1, version 1, zxid 0x10", "&lt;script&gt;", "orca faults run")
                .doesNotContain("<script", "src=", "href=", "url(");
    }

    @Test
    void aSavedHistoryKeepsItsWitnessAndItsBorrows() throws IOException {
        Story story = new Story("cad").witnessed();
        story.event(Event.Type.BORROW, 1, "Borrowed 7 records from witness 3");

        Run run = Run.of("check", save(story), "--out", folder);

        assertThat(run.out()).contains("1 with a borrow from a witness");
        assertThat(Files.readString(folder.resolve("report.html"))).contains(">witness 3<", "Borrowed 7 records");
    }

    @Test
    void tooFewOperationsAreNoPass() throws IOException {
        Run run = Run.of("check", save(new Story("cad")));
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).contains("inconclusive: 1 sequence");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run --mode fast                         | unknown mode 'fast'
            run --check speed                       | unknown check 'speed'
            run --servers 2                         | --servers must be from 3 to 7
            run --sequences 0                       | --sequences must be from 1
            run --gap -1                            | the gap must be 0 to
            run --schedule 126                      | there is no server 6
            run --schedule 123 --faults kill        | --faults is for drawn schedules
            run --schedule-file no-such-file        | no such file
            run --check locks --workload set        | nothing to judge
            run --config tickTime                   | KEY=VALUE
            run --jobs 0                            | from 1 to 64
            run --release no-such-folder            | no unpacked Orca distribution
            run --upgrade                           | needs --release
            run --witnesses 3                       | --witnesses must be from 0 to 2
            run --witnesses 1 --mode zookeeper      | needs Orca on every voter
            run --witnesses 1 --upstream 2          | needs Orca on every voter
            run --observers 3                       | from 0 to 2
            run --upstream 6                        | --upstream must be from 1 to 5
            run --upstream 1 --mode zookeeper       | needs a mode of Orca
            run --check recipes --workload locks    | nothing to judge
            run --check queries --mode zookeeper    | queries need this build
            run --hold -1                           | the hold must be 0 to
            run --hold 5 --schedule 123             | for drawn schedules
            tables --applications -1                | from 0 to
            check no-such-file                      | no such file
            tables --mode stock                     | select no row
            """)
    void badUsageGetsOneLineAndTouchesNothing(String line, String reason) throws IOException {
        Path earlier = Files.writeString(folder.resolve("report.html"), "an earlier report");
        Run run = Run.of((Object[]) (line + " --out " + folder).split(" +"));
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains(reason).hasLineCount(1);
        assertThat(earlier).hasContent("an earlier report");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mode linearizable",
                "--mode cad --observers 1 --upstream 6,2",
                "--mode zookeeper --check monotonic --workload timeline --servers 7 --sequences 3",
                "--mode memory+local --faults kill,pause --gap 0 --hold 70 --config orca.leaseMs=300",
                "--workload set --schedule 123 --gap 7 --sequences 2"
            })
    void thePrintedCommandGivesTheSamePlan(String options) {
        Plan plan = plan(options);
        assertThat(plan(plan.command().replace("orca faults run ", ""))).isEqualTo(plan);
    }

    private static Plan plan(String options) {
        return CommandLine.populateCommand(new RunCommand(), options.split(" ")).plan();
    }

    private Path save(Story story) throws IOException {
        Path file = folder.resolve(HistoryFile.NAME);
        HistoryFile.write(story.history(), file);
        return file;
    }
}
