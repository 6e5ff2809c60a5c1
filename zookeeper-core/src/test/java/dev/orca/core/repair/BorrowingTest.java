package dev.orca.core.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Lineage;
import dev.orca.cad.Quorum;
import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import dev.orca.core.Zxids;
import dev.orca.saucr.EpochRule.Position;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BorrowingTest {
    private static final Configuration VOTERS =
            new Configuration(7, Quorum.majority(Set.of(1L, 2L, 3L)), Set.of(), true, "");
    private static final Configurations KNOWN = new Configurations(VOTERS, VOTERS);

    @Test
    void theWitnesssEpochIsTakenOnlyWithItsLastRecord() {
        Position own = new Position(1, zxid(1, 5));
        Position witness = new Position(3, zxid(2, 2));

        assertThat(next(own, loan(witness, zxid(1, 2), zxid(1, 5), zxid(1, 6))))
                .isEqualTo(new Borrowing.Append(true, 1));
        assertThat(next(own, loan(witness, zxid(1, 2), zxid(1, 5), zxid(2, 1))))
                .isEqualTo(new Borrowing.Append(true, 2));
        assertThat(next(own, loan(witness, zxid(1, 2), zxid(1, 5), zxid(2, 1), zxid(2, 2))))
                .isEqualTo(new Borrowing.Append(true, 3));
    }

    @Test
    void whatALaterLeaderDroppedIsCutUnlessItIsKnownToBeDurable() {
        Position own = new Position(1, zxid(1, 9));
        Message.Loan loan = loan(new Position(2, zxid(2, 1)), zxid(1, 2), zxid(1, 5), zxid(2, 1));

        assertThat(next(own, loan)).isEqualTo(new Borrowing.Cut(zxid(1, 5)));
        assertThat(Borrowing.next(own, Lineage.NONE.withDurable(zxid(1, 6)), KNOWN, loan))
                .isInstanceOf(Borrowing.Refuse.class);
    }

    @Test
    void aBaseThatIsTheStartOfAnEpochIsHeldByWhoeverHasJoinedThatEpoch() {
        Message.Loan loan = loan(new Position(2, zxid(2, 1)), zxid(2, 0), zxid(2, 0), zxid(2, 1));

        assertThat(next(new Position(2, zxid(1, 9)), loan)).isEqualTo(new Borrowing.Append(false, 2));
        assertThat(next(new Position(1, zxid(1, 9)), loan)).isInstanceOf(Borrowing.Refuse.class);
    }

    @Test
    void aWitnessThatKnowsTheSameHistoryByAnotherNameHasNothingToLend() {
        Message.Loan loan = loan(new Position(2, zxid(2, 0)), zxid(2, 0), zxid(2, 0));

        assertThat(next(new Position(2, zxid(1, 9)), loan)).isEqualTo(new Borrowing.Finish());
    }

    @Test
    void aWitnessThatCannotReadItsRecordsLendsNoEpoch() {
        Message.Loan loan = loan(new Position(2, zxid(2, 4)), zxid(1, 2), zxid(1, 5));

        assertThat(next(new Position(1, zxid(1, 5)), loan)).isInstanceOf(Borrowing.Refuse.class);
    }

    private static Borrowing.Step next(Position own, Message.Loan loan) {
        return Borrowing.next(own, Lineage.NONE, KNOWN, loan);
    }

    private static Message.Loan loan(Position position, long base, long from, long... zxids) {
        List<LoggedTxn> records = LongStream.of(zxids)
                .mapToObj(zxid -> new LoggedTxn(zxid, Zxids.NONE, ByteBuffer.allocate(0)))
                .toList();
        return new Message.Loan(position, base, Lineage.NONE, 7, 7, "", from, records);
    }

    private static long zxid(long epoch, long counter) {
        return Zxids.start(epoch) + counter;
    }
}
