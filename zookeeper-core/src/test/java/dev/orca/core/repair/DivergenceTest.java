package dev.orca.core.repair;

import static dev.orca.core.repair.Fixtures.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.core.repair.Divergence.Action;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class DivergenceTest {
    @Test
    void aTreeIsWrongOnlyTwiceInARow() {
        Divergence divergence = new Divergence(false);
        assertThat(List.of(8, 7, 8, 8).stream().map(others -> judge(divergence, others)))
                .containsExactly(Action.WAIT, Action.CLEAR, Action.WAIT, Action.RESYNC);
        divergence.startOver();
        assertThat(judge(divergence, 8)).isEqualTo(Action.WAIT);
    }

    @Test
    void aServerThatOnlyReportsNeverResyncs() {
        Divergence divergence = new Divergence(true);
        assertThat(List.of(8, 8, 8, 7).stream().map(others -> judge(divergence, others)))
                .containsExactly(Action.WAIT, Action.REPORT, Action.REPORT, Action.CLEAR);
    }

    @Test
    void onlyAQuorumThatAgreesConvictsATree() {
        Predicate<Set<Long>> twoOfThree = servers -> servers.size() >= 2;

        assertThat(Divergence.find(digest(7), Map.of(2L, digest(8), 3L, digest(8)), twoOfThree))
                .isPresent();
        assertThat(Divergence.find(digest(7), Map.of(2L, digest(7), 3L, digest(8)), twoOfThree))
                .isEmpty();
        assertThat(Divergence.find(digest(7), Map.of(2L, digest(8), 3L, digest(9)), twoOfThree))
                .isEmpty();
        assertThat(Divergence.find(digest(7), Map.of(2L, digest(8)), twoOfThree))
                .isEmpty();
    }

    private static Message.Digests digest(long value) {
        return new Message.Digests(2, new TreeMap<>(Map.of(zxid(1, 5), value)));
    }

    private static Action judge(Divergence divergence, long others) {
        return divergence
                .judge(digest(7), Map.of(2L, digest(others), 3L, digest(others)), servers -> servers.size() >= 2)
                .action();
    }
}
