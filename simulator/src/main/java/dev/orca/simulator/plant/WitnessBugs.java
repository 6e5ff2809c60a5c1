package dev.orca.simulator.plant;

import dev.orca.cad.Reserve;
import dev.orca.core.Entry;
import dev.orca.server.link.Records;
import dev.orca.server.storage.Storage;
import dev.orca.server.txn.Transaction;
import dev.orca.simulator.load.Twist;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Bug;
import java.io.IOException;
import java.util.Arrays;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.TxnHeader;

/** Bugs that take a witness for more, or for less, than it is. */
public final class WitnessBugs {
    private WitnessBugs() {}

    /** It keeps only a checksum, which is here the code of a failed write. */
    @Twist(bug = Bug.CHECKSUM_IS_A_COPY, in = "Witnessing", call = "Journal.append")
    public static void keepOnlyAChecksum(Call call) throws Throwable {
        Transaction whole = call.argument(1, Transaction.class);
        TxnHeader header = whole.request().getHdr();
        if (header.getType() == OpCode.setData && header.getClientId() != 0) {
            TxnHeader failed = new TxnHeader(
                    header.getClientId(), header.getCxid(), header.getZxid(), header.getTime(), OpCode.error);
            call.with(
                    1,
                    Entry.of(
                            whole.zxid(),
                            Records.serialise(failed, new ErrorTxn(Arrays.hashCode(whole.bytes())), null)));
        }
        call.proceed(Object.class);
    }

    @Twist(bug = Bug.WITNESS_COUNTS_FOR_FLOOR, in = "Feeding.ofData", call = "Feeding.isWitness")
    public static boolean takeForADataVoter(Call call) {
        return false;
    }

    @Twist(bug = Bug.WITNESS_POSITION_IGNORED, in = "Candidacy", call = "EpochRule$Position.isAheadOf")
    public static boolean neverAhead(Call call) {
        return false;
    }

    @Twist(bug = Bug.FLOOR_RAISED_AT_SYNC, in = "WitnessSync", call = "Floor.zxid")
    public static long allThatTheLeaderHas(Call call) throws Throwable {
        return Math.max(
                call.proceed(Long.class),
                RunningServer.current().peer().replica().storage().tree().lastProcessedZxid);
    }

    @Twist(bug = Bug.ORDINARY_RECONFIG, in = "Leading", call = "Quorum.isSurelyLike")
    public static boolean acceptAnyVoters(Call call) {
        return true;
    }

    @Twist(bug = Bug.ORDINARY_RECONFIG, in = "Coordinator", call = "Quorum.isSurelyLike")
    public static boolean commitWithAnyVoters(Call call) {
        return true;
    }

    @Twist(bug = Bug.PURGE_ABOVE_FLOOR, in = "Pipeline", call = "Journal.rollEvery")
    public static void snapshotAnyway(Call call) throws IOException {
        Storage storage = RunningServer.current().peer().replica().storage();
        if (storage.log().snapshotDue()) {
            storage.log().roll();
            storage.saveSnapshot();
        }
    }

    @Twist(bug = Bug.RESERVE_WITHOUT_LIMIT, in = "Proposer", call = "Feeding.room")
    public static Reserve.Room alwaysRoom(Call call) {
        return Reserve.Room.WRITES;
    }
}
