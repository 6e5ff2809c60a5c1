package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ReadGateTest {
    private static final long NOW = 1;
    private static final Footprint A = Footprint.of("/a");

    @Provide
    Arbitrary<Footprint> footprints() {
        Arbitrary<Footprint> nodes = Arbitraries.of("/a", "/b", "/c", "/d")
                .list()
                .ofMinSize(1)
                .ofMaxSize(2)
                .map(Footprint.Nodes::new);
        return Arbitraries.oneOf(List.of(nodes, nodes, nodes, Arbitraries.just(Footprint.EVERYTHING)));
    }

    @Provide
    Arbitrary<List<Footprint>> logs() {
        return footprints().list().ofSize(8);
    }

    @Property(seed = "4", tries = 500)
    void aReadWaitsForEveryConflictingProposalAndIsHeldForAllThatItShows(
            @ForAll("logs") List<Footprint> log,
            @ForAll("footprints") Footprint read,
            @ForAll @Size(2) List<@IntRange(max = 8) Integer> indexes) {
        int applied = indexes.get(0);
        int durable = indexes.get(1);
        ReadGate gate = leasedGate(0);
        for (int zxid = 1; zxid <= log.size(); zxid++) {
            gate.received(zxid, log.get(zxid - 1));
        }
        gate.applying(applied);
        gate.durableThrough(durable);

        assertThat(Math.max(applied, gate.admit(read, NOW).zxid()))
                .isGreaterThanOrEqualTo(newestConflict(log, read, log.size()));
        assertThat(Math.max(durable, gate.hold(read))).isGreaterThanOrEqualTo(newestConflict(log, read, applied));
        assertThat(gate.hold(read)).isLessThanOrEqualTo(applied);
    }

    @Example
    void aReadOfAnUntouchedPathDoesNotWait() {
        ReadGate gate = leasedGate(0);
        gate.received(1, Footprint.of("/b"));

        assertThat(gate.admit(A, NOW)).isEqualTo(ReadGate.Wait.NONE);
        assertThat(gate.hold(A)).isZero();
    }

    @Example
    void afterASyncWithTheLeaderAnythingMayHaveChanged() {
        assertThat(leasedGate(7).hold(A)).isEqualTo(7);
    }

    @Example
    void readsWithoutALeaseShareOnlyAQuestionThatIsNotYetSent() {
        ReadGate gate = new ReadGate(ReadRule.ACTIVE_SET, false, 0);
        ReadGate.Wait first = gate.admit(A, NOW);
        ReadGate.Wait second = gate.admit(A, NOW);
        Question sent = gate.question();
        ReadGate.Wait late = gate.admit(A, NOW);
        gate.answered(sent.ticket());

        assertThat(List.of(first, second, late)).map(gate::ready).containsExactly(true, true, false);
    }

    @Example
    void localReadsNeverWaitButASyncDoes() {
        ReadGate gate = new ReadGate(ReadRule.LOCAL, false, 7);
        gate.received(8, A);

        assertThat(gate.ready(gate.admit(A, NOW))).isTrue();
        assertThat(gate.hold(A)).isZero();
        assertThat(gate.ready(gate.admitBarrier())).isFalse();
        assertThat(gate.question()).isEqualTo(new Question(1, true));
    }

    private static ReadGate leasedGate(long applied) {
        ReadGate gate = new ReadGate(ReadRule.ACTIVE_SET, false, applied);
        gate.leaseEndsAt(NOW + 1);
        return gate;
    }

    private static long newestConflict(List<Footprint> log, Footprint read, int through) {
        int zxid = through;
        while (zxid > 0 && !overlap(log.get(zxid - 1), read)) {
            zxid--;
        }
        return zxid;
    }

    private static boolean overlap(Footprint one, Footprint other) {
        return !(one instanceof Footprint.Nodes some && other instanceof Footprint.Nodes more)
                || some.paths().stream().anyMatch(more.paths()::contains);
    }
}
