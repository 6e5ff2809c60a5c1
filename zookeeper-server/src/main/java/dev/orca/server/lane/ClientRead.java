package dev.orca.server.lane;

import dev.orca.cad.Footprint;
import dev.orca.core.lane.Call;
import dev.orca.server.txn.Footprints;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;

/** A request that needs no transaction, or that ZooKeeper's throttler has refused. */
record ClientRead(Request request, Replies replies) implements Call.Read {
    /** The close of a local session that has expired comes by no connection. */
    @Override
    public Object client() {
        return request.cnxn == null ? request : request.cnxn;
    }

    @Override
    public boolean isBarrier() {
        return request.type == OpCode.sync && !request.isThrottled();
    }

    @Override
    public Footprint footprint() {
        return request.isThrottled() ? Footprint.NOTHING : Footprints.ofRead(request);
    }

    @Override
    public void run(long reveals, boolean waited) {
        replies.toRead(request, reveals, waited);
    }
}
