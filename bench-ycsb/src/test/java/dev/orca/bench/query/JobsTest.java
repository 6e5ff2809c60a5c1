package dev.orca.bench.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.bench.load.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobsTest {
    private static final int COUNT = 3000;

    private final Jobs jobs = new Jobs(COUNT);

    @Test
    void everyWriteChangesAStateAndTheFailedStayAsTheyAre() {
        Map<String, byte[]> stored = new HashMap<>();
        IntStream.range(0, COUNT).forEach(job -> stored.put(Jobs.name(job), jobs.value(job)));
        List<Operation> writes = Stream.of(jobs.changes(0, 2), jobs.changes(1, 2))
                .flatMap(writer -> Stream.generate(writer).limit(COUNT))
                .toList();

        for (Operation write : writes) {
            assertThat(write.value()).hasSize(Jobs.VALUE_BYTES).isNotEqualTo(stored.put(write.key(), write.value()));
        }
        assertThat(writes.stream().map(Operation::key).distinct()).hasSize(COUNT - 3);
        for (String state : List.of(Jobs.FAILED, Jobs.step(7))) {
            assertThat(IntStream.range(0, COUNT).filter(job -> Jobs.isIn(state, stored.get(Jobs.name(job)))))
                    .hasSize(3)
                    .isEqualTo(jobs.in(state));
        }
    }
}
