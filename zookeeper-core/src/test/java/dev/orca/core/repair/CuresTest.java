package dev.orca.core.repair;

import static dev.orca.core.repair.Fixtures.leading;
import static dev.orca.core.repair.Fixtures.looking;
import static dev.orca.core.repair.Fixtures.record;
import static dev.orca.core.repair.Fixtures.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CuresTest {
    private static final OptionalLong FORMER = OptionalLong.of(zxid(1, 10));
    private static final SnapshotOffer OFFER = new SnapshotOffer("snapshot.100000005.gz", zxid(1, 5), 100);

    @Test
    void besideALeaderOnlyABoundedAmountOfRecordsIsFetched() {
        Cures cures = new Cures(Map.of(2L, leading(1, zxid(1, 20))));
        Refill refill = next(cures, Cures.FillHoles.class).refill();
        LoggedTxn megabyte = record(zxid(1, 3), zxid(1, 2), 1 << 20);

        refill.fetched(7, Collections.nCopies(63, megabyte));
        assertThat(refill.wants(7)).isTrue();
        refill.fetched(7, List.of(megabyte));

        assertThat(refill.wants(7)).isFalse();
        assertThat(cures.next(FORMER)).isEmpty();
    }

    @Test
    void aServerThatHasLostItsPositionTakesNoSnapshot() {
        Cures cures = new Cures(Map.of(2L, looking(1, zxid(1, 20))));
        next(cures, Cures.FillHoles.class);

        assertThat(cures.next(OptionalLong.empty())).isEmpty();
    }

    @Test
    void aSnapshotIsBorrowedBeforeAPeerIsCopiedAndNoPeerThatIsBehindIs() {
        Cures cures = offeredByServer2();
        cures.checked(next(cures, Cures.CheckOffer.class), true);
        assertThat(next(cures, Cures.Borrow.class).offer().zxid()).isEqualTo(zxid(1, 5));
        next(cures, Cures.FillHoles.class);

        cures.located(next(cures, Cures.Locate.class), looking(1, zxid(1, 9)), 1, FORMER);

        assertThat(cures.next(FORMER)).isEmpty();
    }

    @Test
    void aPeerInALaterEpochIsCopied() {
        Cures cures = offeredByServer2();
        cures.checked(next(cures, Cures.CheckOffer.class), false);

        cures.located(next(cures, Cures.Locate.class), looking(2, zxid(1, 9)), 1, FORMER);

        assertThat(cures.next(FORMER)).contains(new Cures.Copy(2, OFFER, zxid(1, 9)));
    }

    @Test
    void aLossIsAcceptedOnlyAfterAWaitAndWithNoLeaderInReach() {
        RepairPace pace = new RepairPace();
        survey(pace, 1, looking(1, 0));
        assertThat(pace.givesUp(Consent.NONE, true)).isFalse();
        assertThat(pace.givesUp(Consent.ACCEPT_LOSS, false)).isFalse();
        assertThat(pace.givesUp(Consent.ACCEPT_LOSS, true)).isTrue();

        survey(pace, 2, leading(1, 0));

        assertThat(pace.givesUp(Consent.ACCEPT_LOSS, true)).isFalse();
    }

    @Test
    void theSameAnswersAreTriedAgainOnlyAfterAWhile() {
        RepairPace pace = new RepairPace();

        assertThat(List.of(1, 2, 12).stream().map(second -> survey(pace, second, looking(1, 0))))
                .containsExactly(true, false, true);
    }

    private static boolean survey(RepairPace pace, int second, Message.Status answer) {
        long nanos = Duration.ofSeconds(second).toNanos();
        return pace.beginSurvey(Set.of(2L), false, nanos) && pace.endSurvey(Map.of(2L, answer), Consent.NONE, nanos);
    }

    private static Cures offeredByServer2() {
        Cures cures = new Cures(Map.of(2L, looking(1, zxid(1, 9))));
        next(cures, Cures.FillHoles.class);
        next(cures, Cures.AskOffers.class);
        cures.offered(Map.of(2L, new Message.Snapshot(OFFER)));
        return cures;
    }

    private static <T extends Cures.Step> T next(Cures cures, Class<T> kind) {
        return kind.cast(cures.next(FORMER).orElseThrow());
    }
}
