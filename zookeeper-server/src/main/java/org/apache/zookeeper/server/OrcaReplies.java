package org.apache.zookeeper.server;

import dev.orca.server.request.Connection;
import dev.orca.server.request.Gated;
import dev.orca.server.request.ReadReply;
import dev.orca.server.tree.StatWithValue;
import org.apache.jute.Record;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ReplyHeader;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Forwards the replies of both factories' connections to {@link ReadReply}. Internal to Orca. */
@NullMarked
final class OrcaReplies {
    private OrcaReplies() {}

    /** Stands in for the stat that a read of a value makes. Only Orca's connections look for the value in it. */
    static Stat statFor(ServerCnxn reader) {
        return reader instanceof Gated ? new StatWithValue() : new Stat();
    }

    /** Returns false if the caller's superclass must send it. */
    static boolean send(ServerCnxn cnxn, Connection connection, ReplyHeader header, @Nullable Record body) {
        boolean sent = ReadReply.send(connection, cnxn.zkServer, header, body);
        if (sent) {
            cnxn.decrOutstandingAndCheckThrottle(header);
        }
        return sent;
    }
}
