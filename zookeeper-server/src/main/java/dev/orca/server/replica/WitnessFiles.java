package dev.orca.server.replica;

import dev.orca.cad.Lineage;
import dev.orca.cad.Reserve;
import dev.orca.core.Proposal;
import dev.orca.core.Zxids;
import dev.orca.core.follow.WitnessStore;
import dev.orca.server.link.Handshake;
import dev.orca.server.storage.Lender;
import dev.orca.server.storage.ReserveFolder;
import dev.orca.server.storage.Storage;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.server.quorum.LearnerZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPeer;

/** The core's {@link WitnessStore}. */
final class WitnessFiles extends LearnersFiles implements WitnessStore {
    private final Storage storage;
    private final ReserveFolder folder;

    <P extends QuorumPeer & Reconfigurable> WitnessFiles(
            Tenure tenure, P peer, LearnerZooKeeperServer server, Handshake connection) {
        super(tenure, peer, server, connection);
        this.storage = replica.storage();
        this.folder = new ReserveFolder(storage);
    }

    @Override
    public Reserve reserve() throws IOException {
        return new Reserve(
                folder.base(), change(folder::usedBytes), replica.config().reserveBytes());
    }

    @Override
    public Reserve rebase(long floor, Lineage.Fit fit) throws IOException {
        replica.write(() -> folder.rebase(floor, fit));
        return reserve();
    }

    @Override
    public long discardThrough(long floor) throws IOException {
        return change(() -> folder.discardThrough(floor));
    }

    /** The leader names its own newest zxid below this log's end, and this log may have left its history before that. */
    @Override
    public OptionalLong truncate(long zxid) throws IOException {
        long own = new Lender(storage).lastThrough(zxid);
        OptionalLong left = own == Zxids.NONE ? OptionalLong.empty() : super.truncate(own);
        if (left.isPresent() && own != zxid && Zxids.counter(zxid) != 0) {
            throw new IOException("this witness lacks " + Zxids.hex(zxid) + "; joining again from " + Zxids.hex(own));
        }
        return left;
    }

    @Override
    public long receiveSnapshot(long zxid) throws IOException {
        throw new IOException("a witness takes no snapshot");
    }

    @Override
    public void replay(Proposal committed, boolean overSnapshot) throws IOException {
        replica.write(() -> storage.log().append(committed.zxid(), committed.bytes()));
        storage.database().setlastProcessedZxid(committed.zxid());
    }

    private interface Change {
        long run() throws IOException;
    }

    private long change(Change change) throws IOException {
        AtomicLong result = new AtomicLong();
        replica.write(() -> result.set(change.run()));
        return result.get();
    }
}
