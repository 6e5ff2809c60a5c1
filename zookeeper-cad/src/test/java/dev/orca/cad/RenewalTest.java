package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Leases on healthy links, near and far. */
class RenewalTest {
    @Property(seed = "7", tries = 60)
    void noLeaseLapsesHoweverOftenClientsWrite(
            @ForAll @IntRange(max = 25) int oneWayMs, @ForAll @IntRange(min = 5, max = 1_500) int writeEveryMs) {
        Stage stage = new Stage(Mode.LINEARIZABLE, 0).linksTake(oneWayMs).until(500);
        stage.forget();
        for (long ms = 500; ms < 3_000; ms += writeEveryMs) {
            stage.write("/a").until(ms + writeEveryMs);
        }

        assertThat(stage.transcript()).doesNotContain("lease", "active set");
        assertThat(stage.leaseHolders()).containsExactly(1, 2, 3);
    }

    @Example
    void withoutWritesGrantsNeedNoMessagesOfTheirOwn() {
        Stage stage = Stage.settled(Mode.LINEARIZABLE).write("/a").until(1_500);
        stage.forget();
        stage.until(3_000);

        assertThat(stage.statuses()).isNotEmpty().allMatch(Status::wantsReport);
        assertThat(stage.leaseHolders()).containsExactly(1, 2, 3);
    }

    @Property(seed = "8", tries = 60)
    void anEnsembleTooFarApartForLeasesStillServes(
            @ForAll WriteRule rule,
            @ForAll @IntRange(min = 60, max = 250) int oneWayMs,
            @ForAll @IntRange(min = 1, max = 4) int reader) {
        Stage stage = new Stage(new Mode(rule, ReadRule.ACTIVE_SET), 0).linksTake(oneWayMs);
        stage.until(1_000).write("/a").until(1_010 + 2L * oneWayMs);
        assertThat(stage.transcript()).contains("zxid 2 is acknowledged");

        stage.read(reader, "/a").until(1_100 + 8L * oneWayMs);
        assertThat(stage.transcript()).contains(reader + " answers: /a has zxid 2");
    }
}
