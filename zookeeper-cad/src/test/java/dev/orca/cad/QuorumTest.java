package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class QuorumTest {
    @Property(seed = "1", tries = 300)
    void highestIsTheLastValueThatAMajorityReaches(
            @ForAll @Size(min = 1, max = 7) Set<@LongRange(max = 8) Long> voters,
            @ForAll @Size(9) List<@LongRange(max = 5) Long> values) {
        LongUnaryOperator valueOf = server -> values.get((int) server);
        long highest = Quorum.majority(voters).highest(valueOf);

        assertThat(voters.stream().filter(id -> valueOf.applyAsLong(id) >= highest))
                .hasSizeGreaterThan(voters.size() / 2);
        assertThat(voters.stream().filter(id -> valueOf.applyAsLong(id) > highest))
                .hasSizeLessThanOrEqualTo(voters.size() / 2);
    }

    @Property(seed = "2", tries = 300)
    void aReconfigGoesOnlyAsFarAsBothConfigurations(
            @ForAll @Size(min = 1, max = 7) Set<@LongRange(max = 8) Long> before,
            @ForAll @Size(min = 1, max = 7) Set<@LongRange(max = 8) Long> after,
            @ForAll @Size(9) List<@LongRange(max = 5) Long> values) {
        LongUnaryOperator valueOf = server -> values.get((int) server);
        Quorum old = Quorum.majority(before);
        Quorum next = Quorum.majority(after);

        assertThat(old.and(next).highest(valueOf)).isEqualTo(Math.min(old.highest(valueOf), next.highest(valueOf)));
        assertThat(old.and(next).configurations()).containsExactly(old, next);
    }

    @Example
    void observersNeverCount() {
        Set<Long> voters = Set.of(1L, 2L, 3L);

        assertThat(Quorum.majority(voters).reachedBy(Set.of(1L, 4L, 5L))).isFalse();
        assertThat(Quorum.custom(voters, servers -> servers.size() > 1).reachedBy(Set.of(1L, 4L)))
                .isFalse();
    }

    @Example
    void aHeavyVoterDecidesAlone() {
        Quorum weighted = Quorum.custom(Set.of(1L, 2L, 3L), servers -> servers.contains(3L));

        assertThat(weighted.highest(server -> server * 10)).isEqualTo(30);
    }
}
