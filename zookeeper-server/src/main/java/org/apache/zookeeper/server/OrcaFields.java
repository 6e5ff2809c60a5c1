package org.apache.zookeeper.server;

import dev.orca.server.tree.Watches;
import java.io.DataInput;
import java.io.DataOutput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Queue;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.server.quorum.Leader;
import org.apache.zookeeper.server.watch.IWatchManager;
import org.jspecify.annotations.NullMarked;

/** Every private field of ZooKeeper's that Orca reads or sets. Internal to Orca. */
@NullMarked
public final class OrcaFields {
    private static final VarHandle OUTGOING = find(NIOServerCnxn.class, "outgoingBuffers", Queue.class);
    private static final VarHandle SERVER = find(ServerCnxn.class, "zkServer", ZooKeeperServer.class);
    private static final VarHandle DATA_WATCHES = find(DataTree.class, "dataWatches", IWatchManager.class);
    private static final VarHandle CHILD_WATCHES = find(DataTree.class, "childWatches", IWatchManager.class);
    private static final VarHandle INPUT = find(BinaryInputArchive.class, "in", DataInput.class);
    private static final VarHandle OUTPUT = find(BinaryOutputArchive.class, "out", DataOutput.class);

    private OrcaFields() {}

    public static int maxTimeToWaitForEpoch() {
        try {
            return (int) MethodHandles.privateLookupIn(Leader.class, MethodHandles.lookup())
                    .findStaticVarHandle(Leader.class, "maxTimeToWaitForEpoch", int.class)
                    .get();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this is not the ZooKeeper that Orca was built for", e);
        }
    }

    static Queue<?> outgoingOf(NIOServerCnxn connection) {
        return (Queue<?>) OUTGOING.get(connection);
    }

    /** The field is final in ZooKeeper's own class, and not in the patched one. */
    static void setServer(ServerCnxn connection, ZooKeeperServer server) {
        SERVER.set(connection, server);
    }

    static Watches watchesOf(DataTree tree) {
        return new Watches((IWatchManager) DATA_WATCHES.get(tree), (IWatchManager) CHILD_WATCHES.get(tree));
    }

    static DataInput inputOf(InputArchive archive) {
        return (DataInput) INPUT.get((BinaryInputArchive) archive);
    }

    public static DataOutput outputOf(OutputArchive archive) {
        return (DataOutput) OUTPUT.get((BinaryOutputArchive) archive);
    }

    private static VarHandle find(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this is not the ZooKeeper that Orca was built for", e);
        }
    }
}
