package dev.orca.cad;

import static dev.orca.cad.Stage.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CoordinatorTest {
    private static final long NOW = 1_000 * MS;
    private static final long PROPOSED = 9;

    record Learner(Progress progress, boolean member) {}

    @Provide
    Arbitrary<List<Learner>> fourLearners() {
        Arbitrary<Long> zxids = Arbitraries.longs().between(1, PROPOSED);
        return Combinators.combine(zxids, zxids, Arbitraries.of(true, false))
                .as((a, b, member) -> new Learner(new Progress(Math.max(a, b), Math.min(a, b), Math.min(a, b)), member))
                .list()
                .ofSize(4);
    }

    @Property(seed = "5", tries = 400)
    void theDurableIndexNeedsAQuorumsDisksAndEveryMembersMemory(
            @ForAll WriteRule rule, @ForAll("fourLearners") List<Learner> learners) {
        Coordinator leader = leader(rule, 5);
        for (int i = 0; i < learners.size(); i++) {
            report(leader, i + 2, learners.get(i).progress(), learners.get(i).member());
        }
        leader.advance(NOW);

        // The leader has everything on disk, so the second best of the four completes a majority.
        long onDisks = learners.stream()
                .map(l -> l.progress().persisted())
                .sorted()
                .toList()
                .get(2);
        long inMemories = learners.stream()
                .map(l -> l.progress().received())
                .sorted()
                .toList()
                .get(2);
        long durable = learners.stream()
                .filter(Learner::member)
                .mapToLong(member -> member.progress().received())
                .reduce(onDisks, Math::min);
        assertThat(leader.durable()).isEqualTo(durable);
        assertThat(leader.committed())
                .isEqualTo(
                        switch (rule) {
                            case DISK, SAUCR -> durable;
                            case MEMORY -> inMemories;
                            case LEADER -> PROPOSED;
                        });
    }

    @Property(seed = "6")
    void aLeaderWhoseLogStandsStillCommitsOnTheOthersDisks(@ForAll WriteRule rule) {
        Coordinator leader = leader(rule, 3);
        leader.ownProgress(Progress.onDisk(1));

        report(leader, 2, Progress.onDisk(PROPOSED), true);
        leader.advance(NOW);
        assertThat(leader.committed()).isOne();

        report(leader, 3, Progress.onDisk(PROPOSED), true);
        leader.advance(NOW);
        assertThat(leader.durable()).isEqualTo(PROPOSED);
    }

    @Example
    void theAcknowledgementsOfAServerThatLeftAreForgotten() {
        Coordinator leader = leader(WriteRule.DISK, 5);
        report(leader, 2, Progress.onDisk(5), false);
        leader.left(2);
        report(leader, 3, Progress.onDisk(5), false);
        leader.advance(NOW);

        assertThat(leader.committed()).isEqualTo(1);
    }

    @Example
    void aReconfigWaitsForTheDisksOfBothConfigurationsAndHoldsBackWhatFollows() {
        Coordinator leader = leader(WriteRule.MEMORY, 3);
        Quorum next = Quorum.majority(Set.of(1L, 4L, 5L));
        leader.reconfigProposed(5, next);
        report(leader, 2, Progress.onDisk(9), false);
        report(leader, 4, new Progress(9, 1, 1), false);
        leader.advance(NOW);
        assertThat(leader.committed()).isEqualTo(4);
        assertThat(leader.flushThrough()).isEqualTo(5);
        assertThat(leader.leaseEnd()).isZero();

        report(leader, 4, Progress.onDisk(9), false);
        leader.advance(NOW);
        assertThat(leader.committed()).isEqualTo(5);

        leader.reconfigCommitted(next);
        leader.advance(NOW);
        assertThat(leader.committed()).isEqualTo(9);
        assertThat(leader.leaseEnd()).isGreaterThan(NOW);
    }

    @Example
    void aSyncNeedsAQuorumToConfirmTheLeaderAfterItWasAsked() {
        Coordinator leader = leader(WriteRule.DISK, 3);
        report(leader, 2, Progress.onDisk(9), false);
        leader.ask(1, new Question(1, true));
        leader.advance(NOW);
        assertThat(leader.answered()).isZero();

        report(leader, 2, Progress.onDisk(9), false);
        leader.advance(NOW);
        assertThat(leader.answered()).isEqualTo(1);
    }

    @Example
    void withoutALeaseAReadNeedsAFlushAndAnEchoFromAfterItWasAsked() {
        Coordinator leader = leader(WriteRule.MEMORY, 3);
        long earlier = leader.statusFor(2, false, NOW).orElseThrow().stamp();
        leader.ask(1, new Question(1, false));
        leader.advance(NOW + MS);
        Status confirming = leader.statusFor(2, false, NOW + MS).orElseThrow();
        assertThat(confirming.wantsReport()).isTrue();
        assertThat(confirming.flushThrough()).isEqualTo(PROPOSED);

        long later = NOW + 350 * MS;
        leader.report(2, new Report(1, earlier, Progress.onDisk(PROPOSED), 0, Question.NONE, false), later);
        leader.advance(later);
        assertThat(leader.answered()).isZero();

        leader.echoed(2, confirming.stamp(), later);
        leader.advance(later);
        assertThat(leader.answered()).isOne();
        assertThat(leader.leaseEnd()).isLessThan(later);
    }

    @Example
    void aLeaderThatResignedCommitsNothing() {
        Coordinator leader = leader(WriteRule.LEADER, 3);
        report(leader, 2, Progress.onDisk(9), true);
        leader.resign();
        leader.advance(NOW);

        assertThat(leader.committed()).isZero();
        assertThat(leader.leaseEnd()).isZero();
    }

    /** A stock leader sends no heartbeats of its own accord, and so has no lease to answer under. */
    @Example
    void aStockLeaderRenewsItsLeaseForAnObserversQuestion() {
        Quorum quorum = Quorum.majority(Set.of(1L, 2L, 3L));
        Coordinator leader = new Coordinator(1, Mode.STOCK, LeaseTimes.DEFAULT, quorum, Stage.NEVER_FAST, 1, 0);
        leader.joined(2, 1);
        leader.joined(4, 1);
        report(leader, 2, Progress.onDisk(1), false);
        leader.advance(NOW);
        long later = NOW + 1_000 * MS;
        leader.ask(4, new Question(1, false));
        leader.advance(later);

        Status heartbeat = leader.statusFor(2, false, later).orElseThrow();
        assertThat(heartbeat.wantsReport()).isTrue();
        leader.echoed(2, heartbeat.stamp(), later);
        leader.advance(later);

        assertThat(leader.statusFor(4, false, later).orElseThrow().answered()).isEqualTo(1);
    }

    /** A leader that a reconfig has removed could start another that counts on its own vote. */
    @Example
    void aLeaderThatHasResignedProposesNothing() {
        Coordinator leader = leader(WriteRule.DISK, 3);
        assertThat(leader.mayPropose()).isTrue();

        leader.resign();

        assertThat(leader.mayPropose()).isFalse();
    }

    /** Servers 2 to 5 have joined, whether or not they vote. */
    private static Coordinator leader(WriteRule rule, int voters) {
        Quorum quorum = Quorum.majority(Set.copyOf(List.of(1L, 2L, 3L, 4L, 5L).subList(0, voters)));
        Mode mode = new Mode(rule, ReadRule.ACTIVE_SET);
        Coordinator leader = new Coordinator(1, mode, LeaseTimes.DEFAULT, quorum, Stage.NEVER_FAST, 1, 0);
        leader.useWriteRule(rule);
        for (long server = 2; server <= 5; server++) {
            leader.joined(server, 1);
        }
        leader.proposed(PROPOSED);
        leader.ownProgress(Progress.onDisk(PROPOSED));
        return leader;
    }

    private static void report(Coordinator leader, long server, Progress progress, boolean wantsLease) {
        long echo = leader.statusFor(server, true, NOW).orElseThrow().stamp();
        leader.report(server, new Report(NOW, echo, progress, 0, Question.NONE, wantsLease), NOW);
    }
}
