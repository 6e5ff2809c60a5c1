package dev.orca.core.repair;

import static dev.orca.core.repair.Fixtures.record;
import static dev.orca.core.repair.Fixtures.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChainTest {
    @Test
    void aDiscardedBranchInTheHolesRangeIsLeftOut() {
        Chain chain = new Chain(zxid(1, 4), zxid(2, 1), false);
        chain.add(record(zxid(1, 5), zxid(1, 4), 1));
        chain.add(record(zxid(1, 6), zxid(1, 5), 1));
        assertThat(chain.proven()).as("nobody has said where epoch 1 ended").isEmpty();

        chain.add(record(zxid(2, 1), zxid(1, 5), 1));

        assertThat(chain.proven().orElseThrow().records())
                .extracting(LoggedTxn::zxid)
                .containsExactly(zxid(1, 5));
    }

    @Test
    void theChainEndsAboveARecordThatLendersDisagreeOn() {
        Chain chain = new Chain(zxid(1, 4), zxid(1, 6), true);
        chain.add(record(zxid(1, 6), zxid(1, 5), 1));
        chain.add(record(zxid(1, 5), zxid(1, 4), 1));
        chain.add(record(zxid(1, 5), zxid(1, 4), 2));

        assertThat(chain.proven().orElseThrow().predecessor()).isEqualTo(zxid(1, 5));
    }
}
