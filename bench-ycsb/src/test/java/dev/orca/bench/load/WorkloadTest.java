package dev.orca.bench.load;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadTest {
    private static final int RECORDS = 1000;
    private static final int DRAWS = 20_000;

    private final Dataset dataset = new Dataset(RECORDS, 33);
    private final Set<String> loaded =
            LongStream.range(0, RECORDS).mapToObj(Dataset::key).collect(Collectors.toSet());

    @TempDir
    Path folder;

    /** The margin is eight standard deviations. */
    @ParameterizedTest
    @CsvSource({"W, 0, 1", "A, 0.5, 0.5", "b, 0.95, 0.05", "C, 1, 0", "D, 0.95, 0.05", "E, 0.95, 0.05", "F, 1, 0.5"})
    void standardWorkloadsHaveTheirMix(String name, double reads, double writes) {
        List<Operation> operations = draw(name);
        assertThat(operations.stream().mapToInt(Operation::reads).sum() / (double) DRAWS)
                .isCloseTo(reads, within(0.03));
        assertThat(operations.stream().filter(each -> each.value() != null).count() / (double) DRAWS)
                .isCloseTo(writes, within(0.03));
    }

    @Test
    void keysAreLoadedOnesAndSkewed() {
        List<Operation> operations = draw("W");
        Map<String, Long> uses =
                operations.stream().collect(Collectors.groupingBy(Operation::key, Collectors.counting()));
        assertThat(loaded).containsAll(uses.keySet());
        assertThat(Collections.max(uses.values())).isGreaterThan(10L * DRAWS / RECORDS);
        assertThat(operations.get(0).value()).hasSize(33);
    }

    @Test
    void everyReadOfEIsAScanOfUpToAHundred() {
        assertThat(draw("E").stream()
                        .filter(each -> each.reads() > 0)
                        .mapToInt(Operation::scanLength)
                        .summaryStatistics())
                .extracting(IntSummaryStatistics::getMin, IntSummaryStatistics::getMax)
                .containsExactly(1, 100);
    }

    @Test
    void anInsertIsReadOnlyOnceItIsAnswered() {
        List<Operation> unanswered = draw("D");
        assertThat(keysRead(unanswered)).isSubsetOf(loaded);

        List<Operation> inserts =
                unanswered.stream().filter(each -> each.afterInsert() != null).toList();
        inserts.forEach(insert -> insert.afterInsert().run());
        assertThat(keysRead(draw("D"))).contains(inserts.get(inserts.size() - 1).key());
    }

    @Test
    void aFileAsPeopleSaveItEqualsTheCleanOne() throws IOException {
        String clean = "recordcount=5\nreadproportion=0.7\nupdateproportion=0.3\nrequestdistribution=uniform\n";
        Workload expected = read(clean.getBytes(UTF_8));
        assertThat(expected.overridden()).containsExactly("recordcount");
        assertThat(expected.properties()).containsEntry("readproportion", "0.7").doesNotContainKey("recordcount");

        String windows = "\ufeff" + clean.replace("\n", "\r\n");
        assertThat(List.of(
                        read(windows.getBytes(UTF_8)),
                        read(windows.getBytes(UTF_16LE)),
                        read(clean.replace("=", " =\u00a0")
                                .replace("\n", " \t\n")
                                .getBytes(UTF_8)),
                        read(clean.replace("\n", "  # why\n").getBytes(UTF_8))))
                .containsOnly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            readproportion=0,5                          | readproportion must be a number
            scanproportion=0.95;maxscanlength=0         | maxscanlength must be
            scanproportion=0.95;minscanlength=2000      | above maxscanlength
            readproportion=0;updateproportion=0         | every proportion is 0
            tickTime=2000                               | sets no proportion
            readproportion=1;requestdistribution=pareto | pareto
            workload=site.ycsb.workloads.RestWorkload   | CoreWorkload
            """)
    void aBadFileIsRefusedWithItsCause(String lines, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(lines.replace(';', '\n').getBytes(UTF_8)))
                .withMessageContainingAll("mine", cause);
    }

    private Workload read(byte[] content) throws IOException {
        return Workload.named(Files.write(folder.resolve("mine"), content).toString());
    }

    private List<Operation> draw(String workload) {
        return Stream.generate(dataset.operations(Workload.named(workload), false)::get)
                .limit(DRAWS)
                .toList();
    }

    private static Set<String> keysRead(List<Operation> operations) {
        return operations.stream()
                .filter(each -> each.reads() > 0)
                .map(Operation::key)
                .collect(Collectors.toSet());
    }
}
