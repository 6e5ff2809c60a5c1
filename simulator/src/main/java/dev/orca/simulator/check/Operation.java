package dev.orca.simulator.check;

import java.util.Objects;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.server.Request;
import org.jspecify.annotations.Nullable;

/** One request of a client's, and what becomes known of it. */
public final class Operation {
    private final int type;
    private final String path;
    private final Record request;
    private final boolean plain;
    private @Nullable Search search;

    /** From when it is sent. */
    record Sending(
            SessionAudit session,
            int connection,
            Entry promised,
            Entry revealed,
            @Nullable Operation writeBefore,
            @Nullable Operation acknowledged) {}

    /** @param answer null if the leader may answer as it likes: for a session that has ended or moved, or a reconfig */
    record Proposed(Entry entry, @Nullable Answer answer) {}

    private @Nullable Sending sending;
    private @Nullable Proposed proposed;

    /** @param plain a write that may be acknowledged before it is durable, if it succeeds */
    public Operation(int type, String path, Record request, boolean plain) {
        this.type = type;
        this.path = path;
        this.request = request;
        this.plain = plain;
    }

    /** Its path is the parent's. */
    public static Operation query(Search search, boolean watch) {
        Operation query =
                new Operation(OpCode.getData, search.parent(), new GetDataRequest(search.path(), watch), false);
        query.search = search;
        return query;
    }

    /** Null unless it is a query. */
    public @Nullable Search search() {
        return search;
    }

    public int type() {
        return type;
    }

    public String path() {
        return path;
    }

    public Record request() {
        return request;
    }

    public boolean writes() {
        return switch (type) {
            case OpCode.create2,
                    OpCode.createContainer,
                    OpCode.delete,
                    OpCode.setData,
                    OpCode.setACL,
                    OpCode.multi,
                    OpCode.reconfig,
                    OpCode.closeSession -> true;
            default -> false;
        };
    }

    boolean plain() {
        return plain;
    }

    boolean looksBelow() {
        return type == OpCode.getAllChildrenNumber;
    }

    void sent(Sending how) {
        sending = how;
    }

    Sending sending() {
        return Objects.requireNonNull(sending);
    }

    void proposed(Proposed how) {
        proposed = how;
    }

    @Nullable
    Proposed proposed() {
        return proposed;
    }

    /** Whether it has had its effect in that history. */
    boolean isIn(Entry history) {
        return proposed != null
                && (proposed.answer() != null || type == OpCode.reconfig)
                && history.contains(proposed.entry());
    }

    @Override
    public String toString() {
        return Request.op2String(type) + " " + (search == null ? path : search.path());
    }
}
