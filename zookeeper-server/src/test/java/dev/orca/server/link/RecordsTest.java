package dev.orca.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Random;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnDigest;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.Test;

class RecordsTest {
    @Test
    void recordsOfAnySizeInAnyOrderGetTheBytesThatZooKeeperGives() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            byte[] data = new byte[random.nextInt(1 << random.nextInt(23))];
            random.nextBytes(data);
            TxnHeader header = new TxnHeader(random.nextLong(), random.nextInt(), round, random.nextLong(), 1);
            String path = "/é€".repeat(random.nextInt(400));
            CreateTxn txn = round % 7 == 0 ? null : new CreateTxn(path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, true, round);
            TxnDigest digest = random.nextBoolean() ? null : new TxnDigest(2, random.nextLong());

            assertThat(Records.serialise(header, txn, digest)).isEqualTo(Util.marshallTxnEntry(header, txn, digest));
        }
    }
}
