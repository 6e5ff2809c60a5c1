package dev.orca.saucr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Quorum;
import dev.orca.saucr.EpochRule.Answer;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.saucr.EpochRule.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.PerProperty;
import net.jqwik.api.lifecycle.PropertyExecutionResult;

/**
 * One write, any crashes, and then any server tries to lead whichever others it reaches. If the write was committed,
 * no server that lacks it may succeed. The same property must fail under each weaker rule.
 */
class NoSilentLossTest {
    private static final int TRIES = 4_000;
    private static final long BEFORE = 1;
    private static final long WRITE = 2;
    private static final long RUN = 77;

    enum Copy {
        NONE,
        MEMORY,
        DISK
    }

    enum Crash {
        NONE,
        KILL,
        POWER_CUT
    }

    record Server(Copy copy, Crash crash, boolean reachable) {
        long vouched() {
            return copy == Copy.NONE ? BEFORE : WRITE;
        }

        long persisted() {
            return copy == Copy.DISK ? WRITE : BEFORE;
        }

        long logEnd() {
            return crash == Crash.POWER_CUT ? persisted() : vouched();
        }

        Answer answer(boolean markers) {
            Standing.Found found =
                    markers && copy == Copy.MEMORY ? new Standing.Found.Set(RUN) : new Standing.Found.Clear();
            Standing.Note note = crash == Crash.POWER_CUT ? Standing.Note.NONE : new Standing.Note(RUN, vouched());
            Standing standing = crash == Crash.NONE ? Standing.INTACT : Standing.atStart(found, note, logEnd());
            return new Answer(new Position(1, logEnd()), standing, false);
        }
    }

    /** Passes only if the property finds a lost write. */
    public static final class MustLoseAWrite implements PerProperty.Lifecycle {
        @Override
        public void onSuccess() {
            throw new AssertionError("the weaker rule was not caught");
        }

        @Override
        public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
            boolean lost = result.throwable().orElse(null) instanceof AssertionError;
            return lost ? result.mapToSuccessful() : result;
        }
    }

    @Provide
    Arbitrary<List<Server>> ensembles() {
        Arbitrary<Copy> copies =
                Arbitraries.frequency(Tuple.of(2, Copy.NONE), Tuple.of(4, Copy.MEMORY), Tuple.of(2, Copy.DISK));
        Arbitrary<Boolean> reachable = Arbitraries.frequency(Tuple.of(2, true), Tuple.of(1, false));
        Arbitrary<Server> servers = Combinators.combine(copies, Arbitraries.of(Crash.class), reachable)
                .as(Server::new);
        return Arbitraries.of(1, 2, 3, 4, 5, 6, 7)
                .flatMap(count -> servers.list().ofSize(count));
    }

    @Property(seed = "1", tries = TRIES)
    void theRuleLosesNothing(@ForAll("ensembles") List<Server> servers) {
        noLeaderLacksACommittedWrite(servers, Sizes::of, true);
    }

    @Property(seed = "1", tries = TRIES, shrinking = ShrinkingMode.OFF)
    @PerProperty(MustLoseAWrite.class)
    void aBareMajorityAsFastQuorumLosesWrites(@ForAll("ensembles") List<Server> servers) {
        noLeaderLacksACommittedWrite(
                servers, n -> new Sizes(n / 2 + 1, Sizes.of(n).intactNeeded()), true);
    }

    @Property(seed = "1", tries = TRIES, shrinking = ShrinkingMode.OFF)
    @PerProperty(MustLoseAWrite.class)
    void oneIntactServerFewerLosesWrites(@ForAll("ensembles") List<Server> servers) {
        noLeaderLacksACommittedWrite(
                servers, n -> new Sizes(Sizes.of(n).fastQuorum(), Sizes.of(n).intactNeeded() - 1), true);
    }

    @Property(seed = "1", tries = TRIES, shrinking = ShrinkingMode.OFF)
    @PerProperty(MustLoseAWrite.class)
    void noMarkerLosesWrites(@ForAll("ensembles") List<Server> servers) {
        noLeaderLacksACommittedWrite(servers, Sizes::of, false);
    }

    @Property(seed = "2", tries = 500)
    void withoutAPowerCutAnyMajorityFindsALeader(@ForAll("ensembles") List<Server> drawn) {
        List<Server> servers = drawn.stream()
                .map(server -> new Server(server.copy(), Crash.KILL, server.reachable()))
                .toList();
        boolean majority = servers.stream().filter(Server::reachable).count() > servers.size() / 2;

        assertThat(!possibleLeaders(servers, Sizes::of, true).isEmpty()).isEqualTo(majority);
    }

    private static void noLeaderLacksACommittedWrite(List<Server> servers, IntFunction<Sizes> sizes, boolean markers) {
        Quorum quorum = quorum(servers);
        long committed = Math.max(
                quorum.highest(id -> servers.get((int) id).persisted()),
                new FastQuorum(Duration.ofMillis(50), sizes)
                        .safeThrough(quorum, id -> servers.get((int) id).vouched()));

        assertThat(possibleLeaders(servers, sizes, markers)).allMatch(leader -> leader.logEnd() >= committed);
    }

    private static List<Server> possibleLeaders(List<Server> servers, IntFunction<Sizes> sizes, boolean markers) {
        List<Long> present = LongStream.range(0, servers.size())
                .filter(id -> servers.get((int) id).reachable())
                .boxed()
                .toList();
        return present.stream()
                .filter(candidate -> {
                    Answer own = servers.get(candidate.intValue()).answer(markers);
                    EpochRule rule = new EpochRule(candidate, own, quorum(servers), sizes.apply(servers.size()));
                    present.forEach(
                            id -> rule.answer(id, servers.get(id.intValue()).answer(markers)));
                    return rule.verdict() instanceof Verdict.Establish;
                })
                .map(id -> servers.get(id.intValue()))
                .toList();
    }

    private static Quorum quorum(List<Server> servers) {
        return Quorum.majority(LongStream.range(0, servers.size()).boxed().collect(Collectors.toSet()));
    }
}
