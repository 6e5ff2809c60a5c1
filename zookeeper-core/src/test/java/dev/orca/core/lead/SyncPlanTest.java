package dev.orca.core.lead;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Packet;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SyncPlanTest {
    private static final List<Long> HISTORY = join(run(1, 1, 5), run(3, 1, 3));

    /** Each epoch's leader starts from some earlier leader's stream, cut anywhere, and so does each log. */
    @Property(seed = "1", tries = 1500)
    void aLearnerEndsWithExactlyTheLeadersHistory(@ForAll long seed) {
        Random random = new Random(seed);
        List<List<Long>> streams = new ArrayList<>(List.of(run(1, 1, 4)));
        for (int epoch = 2; epoch <= 4; epoch++) {
            streams.add(join(someLog(streams, random), run(epoch, 1, random.nextInt(4))));
        }
        List<Long> leader = someLog(streams, random);
        List<Long> learner = someLog(streams, random);
        int inMemory = random.nextInt(leader.size() + 1);
        List<Long> onDisk = leader.subList(random.nextInt(leader.size()), leader.size());

        SyncPlan plan = plan(last(learner), last(leader), leader.subList(inMemory, leader.size()), onDisk);

        if (plan.type() == Packet.SNAP) {
            assertThat(plan.zxid()).isEqualTo(last(leader));
        } else {
            int kept = plan.type() == Packet.TRUNC ? learner.indexOf(plan.zxid()) + 1 : learner.size();
            assertThat(kept).isPositive();
            assertThat(join(learner.subList(0, kept), missing(plan))).isEqualTo(leader);
        }
    }

    @Example
    void aLearnerThatIsBehindGetsWhatItLacks() {
        SyncPlan plan = plan(zxid(1, 4), zxid(3, 3), HISTORY, List.of());

        assertThat(plan.type()).isEqualTo(Packet.DIFF);
        assertThat(missing(plan)).isEqualTo(join(run(1, 5, 5), run(3, 1, 3)));
    }

    @Example
    void aTailThatTheEnsembleLostIsCutOff() {
        SyncPlan plan = plan(zxid(1, 9), zxid(3, 3), HISTORY, List.of());

        assertThat(plan.type()).isEqualTo(Packet.TRUNC);
        assertThat(plan.zxid()).isEqualTo(zxid(1, 5));
        assertThat(missing(plan)).isEqualTo(run(3, 1, 3));
    }

    @Example
    void aLearnerWithNoLogOrFromAnEpochThatLeftNoTraceGetsASnapshot() {
        assertThat(List.of(-1L, 0L, zxid(2, 1)))
                .map(learner -> plan(learner, zxid(3, 3), HISTORY, HISTORY).type())
                .containsOnly(Packet.SNAP);
    }

    @Example
    void aFormerLeaderAtTheStartOfItsEpochKeepsItsLog() {
        assertThat(plan(zxid(2, 0), zxid(1, 5), run(1, 1, 5), List.of()))
                .isEqualTo(new SyncPlan(Packet.DIFF, zxid(1, 5), List.of()));
        assertThat(missing(plan(zxid(2, 0), zxid(3, 3), HISTORY, List.of()))).isEqualTo(run(3, 1, 3));
    }

    @Example
    void theLogOnDiskServesOnlyIfItJoinsUpWithoutAGap() {
        List<Long> recent = run(3, 2, 3);
        assertThat(missing(plan(zxid(1, 2), zxid(3, 3), recent, HISTORY))).isEqualTo(join(run(1, 3, 5), run(3, 1, 3)));

        List<Long> startsLate = HISTORY.subList(2, HISTORY.size());
        List<Long> endsEarly = run(1, 1, 5);
        List<Long> holed = HISTORY.stream().filter(zxid -> zxid != zxid(1, 4)).toList();
        assertThat(List.of(startsLate, endsEarly, holed))
                .map(log -> plan(zxid(1, 2), zxid(3, 3), recent, log).type())
                .containsOnly(Packet.SNAP);
    }

    private static SyncPlan plan(long learner, long head, List<Long> recent, List<Long> onDisk) {
        return SyncPlan.of(learner, head, entries(recent), entries(onDisk));
    }

    private static List<Entry> entries(List<Long> zxids) {
        return zxids.stream().map(zxid -> Entry.of(zxid, new byte[0])).toList();
    }

    private static List<Long> missing(SyncPlan plan) {
        return plan.missing().stream().map(Entry::zxid).toList();
    }

    private static long zxid(long epoch, long counter) {
        return Zxids.start(epoch) + counter;
    }

    private static List<Long> someLog(List<List<Long>> streams, Random random) {
        List<Long> stream = streams.get(random.nextInt(streams.size()));
        return stream.subList(0, 1 + random.nextInt(stream.size()));
    }

    private static List<Long> run(long epoch, int from, int to) {
        return LongStream.rangeClosed(zxid(epoch, from), zxid(epoch, to))
                .boxed()
                .toList();
    }

    private static List<Long> join(List<Long> first, List<Long> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static long last(List<Long> log) {
        return log.get(log.size() - 1);
    }
}
