package dev.orca.server.storage;

import dev.orca.core.Zxids;
import dev.orca.server.link.Records;
import dev.orca.server.tree.LiveTree;
import dev.orca.tree.DamagedTreeException;
import org.apache.zookeeper.server.Request;

/**
 * One of the last transactions, which a server keeps in memory to sync learners. A learner would give a bit that has
 * flipped here a valid checksum, and serve it. The client's request is left out, since it would double the memory.
 */
final class CommittedTxn extends Request {
    private final LiveTree tree;
    private final long checksum;

    CommittedTxn(Request committed, LiveTree tree) {
        super(committed.getHdr(), committed.getTxn(), committed.getTxnDigest());
        this.tree = tree;
        this.checksum = Records.checksum(getHdr(), getTxn(), getTxnDigest());
    }

    @Override
    public byte[] getSerializeData() {
        byte[] bytes = Records.serialise(getHdr(), getTxn(), getTxnDigest());
        if (Records.checksum(getHdr(), getTxn(), getTxnDigest()) != checksum) {
            throw tree.condemn(new DamagedTreeException("the transaction " + Zxids.hex(zxid)));
        }
        return bytes;
    }
}
