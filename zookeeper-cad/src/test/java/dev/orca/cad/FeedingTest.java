package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Server 1 leads, and the last voter is a witness. */
class FeedingTest {
    private static final long MS = 1_000_000;
    private static final long START = 1L << 32;
    private static final Reserve EMPTY = new Reserve(START, 0, 1600);

    private Coordinator leader;
    private long witness;
    private long now = 1000 * MS;
    private long proposed = START;

    @Test
    void theWitnessIsFedOnlyWhileTheDataVotersAreTooFew() {
        lead(WriteRule.DISK, 5);
        writeFor(1000, 2, 3);
        assertThat(leader.feeding().feeds(witness)).isFalse();

        writeFor(150, 2);
        assertThat(leader.feeding().feeds(witness)).isTrue();
        assertThat(leader.feeding().needed()).isTrue();

        writeFor(600, 2, 4);
        assertThat(leader.feeding().feeds(witness)).isFalse();
    }

    @Test
    void twoDataVotersNeedItForAFastQuorumAndFourDoNot() {
        lead(WriteRule.SAUCR, 3);
        writeFor(1000, 2, witness);
        assertThat(leader.feeding().feeds(witness)).isTrue();
        assertThat(leader.feeding().needed()).isFalse();

        lead(WriteRule.SAUCR, 5);
        writeFor(1000, 2, 3, 4);
        assertThat(leader.feeding().feeds(witness)).isFalse();
    }

    @Test
    void aWitnessCommitsAndDoesNotMoveTheFloor() {
        lead(WriteRule.DISK, 3);
        writeFor(100, 2);
        long lastOnBoth = proposed;

        writeFor(200, witness);

        assertThat(leader.durable()).isEqualTo(proposed);
        assertThat(leader.floor()).isEqualTo(lastOnBoth);
    }

    @Test
    void aFullReserveStopsWritesOnlyWhileItIsNeededAndSessionsLast() {
        lead(WriteRule.DISK, 3);
        leader.feeding().holds(witness, new Reserve(START, 1400, 1600));
        writeFor(100, 2);
        assertThat(leader.feeding().room(0)).isEqualTo(Reserve.Room.WRITES);

        writeFor(200, witness);

        assertThat(leader.feeding().room(99)).isEqualTo(Reserve.Room.SESSIONS);
        assertThat(leader.feeding().room(100)).isEqualTo(Reserve.Room.RECONFIG);
    }

    @Test
    void aNewVoterMustHaveTheReconfigBeforeItCommits() {
        lead(WriteRule.DISK, 3);
        leader.joined(4, START);
        leader.proposed(++proposed);
        leader.reconfigProposed(proposed, Quorum.majority(Set.of(1L, witness, 4L)));

        acknowledge(witness);
        assertThat(leader.committed()).isLessThan(proposed);

        acknowledge(4);
        assertThat(leader.committed()).isEqualTo(proposed);
    }

    private void lead(WriteRule writes, int voters) {
        witness = voters;
        proposed = START;
        Set<Long> ids = LongStream.rangeClosed(1, voters).boxed().collect(Collectors.toSet());
        leader = new Coordinator(
                1,
                new Mode(writes, ReadRule.LOCAL),
                LeaseTimes.DEFAULT,
                Quorum.majority(ids),
                new OneMoreThanAMajority(),
                START,
                0);
        leader.useWriteRule(writes);
        ids.stream().filter(id -> id != 1).forEach(id -> leader.joined(id, START));
        leader.feeding().holds(witness, EMPTY);
    }

    private void writeFor(long millis, long... answering) {
        for (long end = now + millis * MS; now < end; now += 10 * MS) {
            leader.proposed(++proposed);
            acknowledge(answering);
        }
    }

    private void acknowledge(long... servers) {
        leader.ownProgress(Progress.onDisk(proposed));
        LongStream.rangeClosed(2, witness).forEach(server -> leader.statusFor(server, true, now));
        for (long server : servers) {
            long stamp = leader.statusFor(server, true, now).orElseThrow().stamp();
            leader.report(server, new Report(now, stamp, Progress.onDisk(proposed), 0, Question.NONE, false), now);
        }
        leader.advance(now);
    }

    private static final class OneMoreThanAMajority implements MemoryQuorum {
        @Override
        public boolean observe(Quorum quorum, int promptVoters, long now) {
            return promptVoters >= size(quorum);
        }

        @Override
        public long safeThrough(Quorum quorum, LongUnaryOperator vouchedBy) {
            return quorum.highestOn(size(quorum), vouchedBy);
        }

        private static int size(Quorum quorum) {
            return quorum.voters().size() / 2 + 2;
        }
    }
}
