package dev.orca.server.patch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.TxnLogEntry;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.TxnDigest;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloseSessionParsingTest {
    private static final TxnHeader HEADER = new TxnHeader(1, 2, 3, 4, OpCode.closeSession);

    private final boolean enabledBefore = ZooKeeperServer.isCloseSessionTxnEnabled();

    @AfterEach
    void restoreTheSetting() {
        ZooKeeperServer.setCloseSessionTxnEnabled(enabledBefore);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachFormIsReadAsItWasWrittenWhateverTheReadersSetting(boolean enabled) throws IOException {
        ZooKeeperServer.setCloseSessionTxnEnabled(enabled);
        List<CloseSessionTxn> bodies = Arrays.asList(
                null,
                new CloseSessionTxn(List.of()),
                new CloseSessionTxn(List.of("/abc")),
                new CloseSessionTxn(List.of("/a", "/b")));
        // Read as a list, the first has a path of 2 GB, and the second ends too early.
        List<TxnDigest> digests = Arrays.asList(new TxnDigest(2, 0x7fff_ffffL), new TxnDigest(2, 0x1_0000_0000L), null);

        for (CloseSessionTxn body : bodies) {
            for (TxnDigest digest : digests) {
                TxnLogEntry read = SerializeUtils.deserializeTxn(Util.marshallTxnEntry(HEADER, body, digest));

                assertThat(read.getTxn()).isEqualTo(body);
                assertThat(read.getDigest()).isEqualTo(digest);
            }
        }
    }
}
